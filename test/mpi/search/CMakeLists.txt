# The examples of `apollo-tune search` set Open MPI's parameters.
get_filename_component(launcher_folder "${MPIEXEC_EXECUTABLE}" DIRECTORY)
execute_process(COMMAND "${launcher_folder}/mpirun" --version
  OUTPUT_VARIABLE launcher ERROR_QUIET)
find_program(APOLLO_NETPIPE NPopenmpi)
if(NOT launcher MATCHES "Open MPI\\) 4\\." OR NOT "mpi" IN_LIST MPI_CXX_LIB_NAMES OR NOT APOLLO_NETPIPE)
  message(STATUS "No Open MPI 4 with NetPIPE: the examples of searches are not tested")
  return()
endif()

add_executable(broadcast "${PROJECT_SOURCE_DIR}/docs/examples/search/broadcast.cpp")
target_link_libraries(broadcast PRIVATE MPI::MPI_CXX)
set_target_properties(broadcast PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

add_test(NAME mpi/search/examples
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py"
    $<TARGET_FILE:apollo-tune> $<TARGET_FILE:broadcast>)
add_test(NAME mpi/search/measure
  COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/utils/bench" search --quick
    --build "${PROJECT_BINARY_DIR}")
get_property(environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
set_tests_properties(mpi/search/examples mpi/search/measure PROPERTIES
  ENVIRONMENT "${environment}" ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${launcher_folder}"
  LABELS mpi PROCESSORS 2 TIMEOUT 300)
