apollo_mpi_tests(halo SOURCES errors_test.cpp exchange_test.cpp fault_injection.cpp resource_limits_test.cpp
  RANKS 1 2 3 4 8)
# On 4 by 3 ranks, all eight neighbours differ.
apollo_mpi_run(halo RANKS 12 COMMAND $<TARGET_FILE:mpi-halo-tests>
  --gtest_filter=EveryImplementation.TorusWithCorners)
foreach(component sm rdma)
  apollo_mpi_run(halo/no-${component}-folder RANKS 2 COMMAND $<TARGET_FILE:mpi-halo-tests>
    --gtest_also_run_disabled_tests --gtest_filter=*OfAFolderForWindowFiles
    ENVIRONMENT OMPI_MCA_osc_${component}_backing_directory=${CMAKE_CURRENT_BINARY_DIR}/missing)
endforeach()

apollo_mpi_resident_program(halo)
apollo_mpi_resident_run(halo/resident-counted counted)
apollo_mpi_resident_run(halo/resident-states states)
apollo_mpi_run(halo/resident-checked RANKS 2 COMMAND "${CMAKE_CURRENT_BINARY_DIR}/resident" states
  ENVIRONMENT APOLLO_CHECK=1)
