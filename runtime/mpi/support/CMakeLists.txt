target_sources(apollo-mpi-objects PRIVATE
  agreement.cpp
  communicator.cpp
  lifetime.cpp
  unwinding.cpp)
