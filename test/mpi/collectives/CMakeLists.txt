apollo_mpi_tests(collectives RANKS 1 2 3 4 8 SOURCES
  arithmetic_test.cpp
  errors_test.cpp
  grouping_test.cpp
  large_test.cpp
  layouts.cpp
  plans_test.cpp
  reductions_test.cpp
  transfers_test.cpp)
# With fewer than ten ranks, batched_8 has only one batch.
apollo_mpi_run(collectives RANKS 12 COMMAND $<TARGET_FILE:mpi-collectives-tests>
  --gtest_filter=Collectives.AlltoallOfPlainInts)

apollo_mpi_resident_program(collectives)
apollo_mpi_resident_run(collectives/resident)
