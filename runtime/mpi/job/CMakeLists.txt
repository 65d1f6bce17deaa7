target_sources(apollo-mpi-objects PRIVATE
  history.cpp
  job.cpp)
