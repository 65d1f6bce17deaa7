# Builds bin/apollo-bench-NAME, which uses the library as an application does.
function(apollo_mpi_bench name)
  add_executable(apollo-bench-${name} ${ARGN})
  target_include_directories(apollo-bench-${name} PRIVATE "${PROJECT_SOURCE_DIR}/test")
  target_link_libraries(apollo-bench-${name} PRIVATE apollo-mpi)
endfunction()

apollo_mpi_bench(halo halo.cpp)
apollo_mpi_run(bench-halo RANKS 2 COMMAND $<TARGET_FILE:apollo-bench-halo> --quick)
apollo_mpi_bench(halo-sizes halo_sizes.cpp)
add_test(NAME mpi/bench-halo-sizes COMMAND apollo-bench-halo-sizes --quick
  "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS})
get_property(environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
set_tests_properties(mpi/bench-halo-sizes PROPERTIES
  ENVIRONMENT "${environment}" LABELS mpi PROCESSORS 2 TIMEOUT 300)

apollo_mpi_bench(collectives collectives.cpp)
apollo_mpi_run(bench-collectives RANKS 2 COMMAND $<TARGET_FILE:apollo-bench-collectives> --quick)
