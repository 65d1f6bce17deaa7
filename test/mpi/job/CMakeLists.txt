apollo_mpi_tests(job SOURCES job_test.cpp RANKS 3 6)
target_link_libraries(mpi-job-tests PRIVATE apollo-sample-reader "${APOLLO_LIBOMP}")
