# Only kernels/ has loops for Apollo, so all builds share the other objects.
set(kernels kernels/hydro.cpp kernels/survey.cpp kernels/transfer.cpp)

add_library(amr-mesh OBJECT
  box.cpp cluster.cpp deck.cpp exact.cpp exchange.cpp regrid.cpp schedule.cpp simulation.cpp
  verify.cpp)
target_include_directories(amr-mesh PUBLIC "${PROJECT_SOURCE_DIR}/include")
add_library(amr-run OBJECT picture.cpp run.cpp)
target_link_libraries(amr-run PRIVATE amr-mesh)
add_library(amr-main OBJECT main.cpp)
target_link_libraries(amr-main PRIVATE amr-mesh)

foreach(offload IN LISTS APOLLO_BENCH_OFFLOADS)
  apollo_bench_compile(amr_kernels_${offload} ${offload} SOURCES ${kernels})
  apollo_bench_link(apollo-amr ${offload}
    OBJECTS ${amr_kernels_${offload}}
      $<TARGET_OBJECTS:amr-mesh> $<TARGET_OBJECTS:amr-run> $<TARGET_OBJECTS:amr-main>
    DEPENDS amr-mesh amr-run amr-main)
endforeach()

add_library(amr-serial-kernels OBJECT ${kernels})
target_include_directories(amr-serial-kernels PRIVATE
  "${PROJECT_SOURCE_DIR}/test/support/reference")
add_executable(amr-serial)
target_link_libraries(amr-serial PRIVATE amr-main amr-run amr-mesh amr-serial-kernels)

find_package(GTest REQUIRED)
add_executable(amr-tests
  tests/boxes_test.cpp tests/deck_test.cpp tests/exact_test.cpp tests/simulation_test.cpp)
target_link_libraries(amr-tests PRIVATE amr-mesh amr-serial-kernels GTest::gtest_main)
# These take longer to optimise than to run.
target_compile_options(amr-tests PRIVATE -O0)
set_target_properties(amr-tests PROPERTIES UNITY_BUILD ON)
set_target_properties(amr-serial amr-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
apollo_bench_test(amr/method COMMAND $<TARGET_FILE:amr-tests>)

foreach(deck IN ITEMS sod sedov noh)
  apollo_bench_test(amr/${deck} COMMAND
    "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/tests/variants.py"
    "--deck=${CMAKE_CURRENT_SOURCE_DIR}/decks/${deck}.deck" --serial=$<TARGET_FILE:amr-serial>
    "--none=${APOLLO_BENCH_DIR}/none/apollo-amr" "--host=${APOLLO_BENCH_DIR}/host/apollo-amr"
    --strict-device=$<TARGET_FILE:strict-device> "--llvm-libdir=${LLVM_LIBRARY_DIR}")
endforeach()

apollo_bench_test(amr/turns COMMAND
  "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/tests/turns.py" $<TARGET_FILE:amr-serial>
  "${CMAKE_CURRENT_SOURCE_DIR}/decks/sod.deck")

if(TARGET apollo-mpi)
  add_subdirectory(mpi)
endif()
