# Each parser under libFuzzer, ASan and UBSan. The tests are short runs with a
# fixed seed; for a long one, give the program a folder of its own and the seeds:
#   build/test/parsers/model-fuzzer -max_total_time=600 NEW test/parsers/seeds/model
execute_process(
  COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a
  OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT IS_ABSOLUTE "${libfuzzer}")
  message(STATUS "No libFuzzer (libclang-rt-${APOLLO_LLVM_MAJOR}-dev): the parsers are not fuzzed")
  return()
endif()

get_target_property(store_sources apollo-store SOURCES)
get_target_property(reader_sources apollo-sample-reader SOURCES)
list(APPEND store_sources ${reader_sources})
list(TRANSFORM store_sources PREPEND "${PROJECT_SOURCE_DIR}/runtime/store/")
add_library(fuzzed-store STATIC ${store_sources}
  "${PROJECT_SOURCE_DIR}/runtime/tuning/history.cpp" "${PROJECT_SOURCE_DIR}/runtime/tuning/record.cpp")
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzzed-store PUBLIC ${sanitizers} -O0 -gline-tables-only -UNDEBUG)
target_compile_definitions(fuzzed-store PUBLIC _GLIBCXX_ASSERTIONS)
target_link_options(fuzzed-store PUBLIC ${sanitizers})
target_include_directories(fuzzed-store PUBLIC
  $<TARGET_PROPERTY:apollo-sample-reader,INCLUDE_DIRECTORIES>)
target_link_libraries(fuzzed-store PUBLIC "${APOLLO_LIBCSV}")
set_target_properties(fuzzed-store PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# NAME_fuzzer.cpp and any more SOURCES, run on seeds/NAME or on the file SEED.
function(apollo_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SEED" "SOURCES")
  add_executable(${name}-fuzzer ${name}_fuzzer.cpp ${arg_SOURCES})
  target_link_libraries(${name}-fuzzer PRIVATE fuzzed-store)
  set_target_properties(${name}-fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  # Given a folder, libFuzzer would write to it.
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(APPEND seeds ${arg_SEED})
  list(JOIN seeds , seeds)
  add_test(NAME parsers/${name}
    COMMAND ${name}-fuzzer -seed=1 -runs=3000 -verbosity=0 -print_funcs=0
      "-seed_inputs=${seeds}")
  set_tests_properties(parsers/${name} PROPERTIES LABELS parsers TIMEOUT 300)
endfunction()

add_library(library-seed MODULE library_seed.cpp)
set_target_properties(library-seed PROPERTIES LIBRARY_OUTPUT_DIRECTORY .)

apollo_fuzzer(samples)
apollo_fuzzer(model)
apollo_fuzzer(library SEED $<TARGET_FILE:library-seed>)
apollo_fuzzer(history)
apollo_fuzzer(profile)

set(tune "${PROJECT_SOURCE_DIR}/utils/apollo-tune")
set(search_sources combinations.cpp constraint.cpp cost_reader.cpp
  invocation.cpp journal_format.cpp parameter.cpp specification.cpp word.cpp)
list(TRANSFORM search_sources PREPEND "${tune}/search/")
add_library(fuzzed-search STATIC ${search_sources}
  "${tune}/process/command.cpp" "${tune}/terminal/progress.cpp"
  "${PROJECT_SOURCE_DIR}/runtime/tuning/search/space.cpp")
find_package(pegtl REQUIRED)
target_link_libraries(fuzzed-search PUBLIC fuzzed-store PRIVATE taocpp::pegtl)
target_include_directories(fuzzed-search PUBLIC "${tune}")
# As in apollo-tune, whose CMakeLists.txt says why.
set_source_files_properties("${tune}/search/constraint.cpp" PROPERTIES COMPILE_OPTIONS -O2)
set_target_properties(fuzzed-search PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
foreach(name specification journal)
  apollo_fuzzer(${name})
  target_link_libraries(${name}-fuzzer PRIVATE fuzzed-search)
endforeach()
