apollo_mpi_tests(tuning
  SOURCES
    operation_planner_test.cpp
    region_planner_test.cpp
    region_test.cpp
    support_test.cpp
    tuner_test.cpp
  RANKS 1)
set_target_properties(mpi-tuning-tests PROPERTIES UNITY_BUILD ON)
apollo_mpi_run(tuning RANKS 3 COMMAND $<TARGET_FILE:mpi-tuning-tests> --gtest_filter=-Simulated*)

add_test(NAME mpi/tuning/environment
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/environment_test.py"
    $<TARGET_FILE:mpi-tuning-tests> "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
get_property(environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
set_tests_properties(mpi/tuning/environment PROPERTIES
  ENVIRONMENT "${environment}" LABELS mpi PROCESSORS 2 TIMEOUT 300)

add_executable(mpi-heat "${PROJECT_SOURCE_DIR}/docs/examples/heat.cpp")
target_link_libraries(mpi-heat PRIVATE apollo-mpi)
set_target_properties(mpi-heat PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
apollo_mpi_run(heat RANKS 4 COMMAND $<TARGET_FILE:mpi-heat>)

apollo_mpi_run(tuning/stuck-ranks RANKS 2 COMMAND $<TARGET_FILE:mpi-tuning-tests>
  --gtest_also_run_disabled_tests --gtest_filter=*StayInAFailedCall*)
set_tests_properties(mpi/tuning/stuck-ranks/2 PROPERTIES
  PASS_REGULAR_EXPRESSION "MPI could not make a window on this rank")
