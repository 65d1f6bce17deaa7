set(on_host "${APOLLO_BENCH_DIR}/none/apollo-suite")
set(on_device "${APOLLO_BENCH_DIR}/host/apollo-suite")

apollo_bench_test(suite/host-forms COMMAND "${on_host}" check)
foreach(variant IN ITEMS seq simd omp)
  apollo_bench_test(suite/${variant} COMMAND "${on_host}" check --form=apollo --repeats=2
    ENVIRONMENT APOLLO_VARIANT=${variant})
endforeach()
if(sm_90 IN_LIST APOLLO_BENCH_OFFLOADS)
  # On a machine with a GPU, this runs the device forms there. Without one, the
  # tuner would warn whenever it happened to try the device.
  apollo_bench_test(suite/sm_90 COMMAND "${APOLLO_BENCH_DIR}/sm_90/apollo-suite" check --repeats=2
    ENVIRONMENT APOLLO_MODE=off)
endif()
if(sm_90 IN_LIST APOLLO_BENCH_OFFLOADS AND TARGET emulated-gpu)
  # The other form of target runs in generic mode, which is not emulated.
  apollo_bench_test(suite/emulated-gpu COMMAND "${APOLLO_BENCH_DIR}/sm_90/apollo-suite" check
    --forms=target,apollo-gpu,apollo --sizes=1,63,4099 --repeats=2
    ENVIRONMENT APOLLO_VARIANT=offload OMP_TARGET_OFFLOAD=mandatory
      "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:emulated-gpu>")
endif()

# The strict device guards the arrays of the two greater sizes.
set(strict_check "${on_device}" check --sizes=1,4099,30011 --repeats=5)
# For each kernel, size and repeat, and one that looks for the device.
math(EXPR launches "23 * 3 * 5 + 1")
foreach(form IN ITEMS target target-one-team)
  apollo_bench_test(suite/${form} COMMAND ${strict_check} --form=${form}
    FEWEST_LAUNCHES ${launches} MOST_LAUNCHES ${launches})
endforeach()
# Four kernels with index arrays may check their extents once at each size. That
# is too few launches to hide a kernel that stayed on the host.
math(EXPR with_extent_checks "${launches} + 4 * 3")
apollo_bench_test(suite/apollo-gpu COMMAND ${strict_check} --form=apollo-gpu
  FEWEST_LAUNCHES ${launches} MOST_LAUNCHES ${with_extent_checks})
apollo_bench_test(suite/offload COMMAND ${strict_check} --form=apollo
  ENVIRONMENT APOLLO_VARIANT=offload
  FEWEST_LAUNCHES ${launches} MOST_LAUNCHES ${with_extent_checks})
apollo_bench_test(suite/tuned-with-device
  COMMAND "${on_device}" check --form=apollo --sizes=1,4099,30011 --repeats=24 FEWEST_LAUNCHES 1)

add_test(NAME bench/suite/commands COMMAND Python3::Interpreter
  "${CMAKE_CURRENT_SOURCE_DIR}/commands_test.py" "${APOLLO_BENCH_DIR}"
  $<TARGET_FILE:strict-device> "${LLVM_LIBRARY_DIR}")
set_tests_properties(bench/suite/commands PROPERTIES LABELS bench TIMEOUT 600)

add_test(NAME bench/suite/device-costs COMMAND Python3::Interpreter -B
  "${CMAKE_CURRENT_SOURCE_DIR}/device_costs_test.py" "${PROJECT_BINARY_DIR}")
set_tests_properties(bench/suite/device-costs PROPERTIES LABELS bench TIMEOUT 600)

find_package(GTest REQUIRED)
add_library(suite-faults OBJECT faults_test.cpp)
target_link_libraries(suite-faults PRIVATE GTest::gtest)
target_compile_options(suite-faults PRIVATE -O0)
apollo_bench_link(suite-faults-test none
  OBJECTS $<TARGET_OBJECTS:suite-faults> $<TARGET_OBJECTS:suite-harness> ${host_baselines}
    ${apollo_loops_none} $<TARGET_FILE:GTest::gtest_main> $<TARGET_FILE:GTest::gtest>
  FLAGS -pthread -Wl,-rpath,$<TARGET_FILE_DIR:GTest::gtest> DEPENDS suite-faults suite-harness)
apollo_bench_test(suite/faults COMMAND "${APOLLO_BENCH_DIR}/none/suite-faults-test")
