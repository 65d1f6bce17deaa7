apollo_mpi_tests(halo SOURCES errors_test.cpp exchange_test.cpp library.cpp RANKS 1 2 3 4 8)
