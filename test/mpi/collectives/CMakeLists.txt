apollo_mpi_tests(collectives RANKS 1 2 3 4 8 SOURCES
  errors_test.cpp
  large_test.cpp
  layouts.cpp
  plans_test.cpp
  reductions_test.cpp
  transfers_test.cpp)

apollo_mpi_resident_program(collectives)
apollo_mpi_resident_run(collectives/resident)
