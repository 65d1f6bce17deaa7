target_sources(apollo-mpi-objects PRIVATE
  agreement.cpp
  communicator.cpp
  lifetime.cpp
  offloading.cpp
  unwinding.cpp)
