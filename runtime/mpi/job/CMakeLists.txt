target_sources(apollo-mpi-objects PRIVATE job.cpp)
