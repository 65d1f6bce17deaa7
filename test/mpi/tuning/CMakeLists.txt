apollo_mpi_tests(tuning SOURCES support_test.cpp RANKS 1 3)
