target_sources(apollo-mpi-objects PRIVATE
  tuner.cpp)
