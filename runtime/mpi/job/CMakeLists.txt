target_sources(apollo-mpi-objects PRIVATE
  ../../session/history_packet.cpp
  history.cpp
  job.cpp)
