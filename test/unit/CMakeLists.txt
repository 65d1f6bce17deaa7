find_package(GTest REQUIRED)
include(GoogleTest)

function(apollo_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  target_precompile_headers(${name} PRIVATE <gtest/gtest.h> <random>)
  # These take longer to optimise than to run.
  target_compile_options(${name} PRIVATE -O1)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  gtest_discover_tests(${name} TEST_PREFIX unit/ NO_PRETTY_VALUES
    DISCOVERY_TIMEOUT 60 PROPERTIES LABELS unit TIMEOUT 120)
endfunction()

apollo_unit_tests(runtime-tests
  SOURCES
    bench/paired_test.cpp
    runtime/byte_ranges_test.cpp
    runtime/deferred_signals_test.cpp
    runtime/extent_test.cpp
    runtime/heap_test.cpp
    runtime/host_memory_test.cpp
    runtime/interval_test.cpp
    runtime/online_tuner_test.cpp
    runtime/placement_test.cpp
    runtime/pools_test.cpp
    runtime/profile_test.cpp
    runtime/race_test.cpp
    runtime/tracked_array_test.cpp
    runtime/threading_threshold_test.cpp
    runtime/round_robin_test.cpp
    runtime/routes_test.cpp
    runtime/samples_test.cpp
    runtime/size_tuner_test.cpp
    runtime/variant_test.cpp
  LIBRARIES apollo-runtime-objects)

apollo_unit_tests(compiler-tests
  SOURCES
    compiler/DensityTest.cpp
    compiler/IdentifiersTest.cpp
    compiler/MnemonicsTest.cpp
    compiler/PolynomialTest.cpp
    compiler/TermPrinterTest.cpp
    compiler/TermTest.cpp
  LIBRARIES apollo-ir LLVM)

apollo_unit_tests(front-end-tests
  SOURCES compiler/FrontEndTest.cpp
  LIBRARIES apollo-compiler "${APOLLO_LIBCLANG_CPP}" LLVM)
set_target_properties(front-end-tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_compile_options(front-end-tests PRIVATE -O0)
target_compile_definitions(front-end-tests PRIVATE
  APOLLO_CLANG="${APOLLO_CLANG}" APOLLO_INCLUDE_DIR="${PROJECT_SOURCE_DIR}/include")

add_subdirectory(command_search)
add_subdirectory(compare)
add_subdirectory(store)
add_subdirectory(search)
add_subdirectory(train)
