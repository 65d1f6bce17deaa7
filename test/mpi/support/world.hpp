#pragma once

#include <apollo/mpi/error.hpp>

#include <mpi.h>

#include <string>

namespace apollo::test {

inline int world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int world_size() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

/// The message of the Error that it throws, or "no error".
template <class Action> std::string error_of(Action action) {
  try {
    action();
  } catch (const mpi::Error &error) {
    return error.what();
  }
  return "no error";
}

} // namespace apollo::test
