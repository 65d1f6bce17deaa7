#pragma once

#include <apollo/mpi/error.hpp>

#include <mpi.h>

namespace apollo::mpi {
inline namespace APOLLO_INTERFACE {

/// Lets the ranks of a communicator learn together, and has its rank 0 read and
/// write APOLLO_DIR for all of them.
///
/// The job lasts until MPI_Finalize, which saves it, however long this handle
/// lives. So the destructor never waits for another rank. The constructor and
/// both members are collective.
class APOLLO_EXPORT Job {
public:
  /// Make it after MPI_Init, and best before the first kernel. A process has
  /// one job: a later Job must have the same ranks, and is a handle to it.
  explicit Job(MPI_Comm comm = MPI_COMM_WORLD);

  /// Gives each rank what those like it have learnt about kernels and function
  /// sets. Throws Error after MPI_Finalize.
  void share() const;

  /// Shares, and then writes the history and the samples of all ranks: for a
  /// job that may be killed before MPI_Finalize.
  void save() const;
};

} // namespace APOLLO_INTERFACE
} // namespace apollo::mpi
