target_sources(apollo-mpi-objects PRIVATE
  ../../selection/history_packet.cpp
  history.cpp
  job.cpp)
