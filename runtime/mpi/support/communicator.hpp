// Private duplicates of the application's communicators, on which no message of
// ours can match one of its own.
#pragma once

#include "mpi/support/lifetime.hpp"
#include "mpi/support/owned.hpp"

#include <mpi.h>

#include <functional>

namespace apollo::mpi::detail {

/// Has the ranks and the topology of the original. Errors on it are fatal
/// whatever the original's handler, so that none can pass unseen.
class Communicator {
public:
  /// Collective. Each operation has its own, so those in flight together never
  /// match either. The application may free the original. Throws Error without
  /// MPI, and for a null communicator or an intercommunicator.
  explicit Communicator(MPI_Comm original);

  /// MPI_COMM_NULL once MPI has been finalised.
  MPI_Comm handle() const { return duplicate; }
  int rank() const { return own_rank; }
  int size() const { return ranks; }

  /// The ranks that share memory with this one, or MPI_COMM_NULL on all if MPI
  /// has no communicator left. Collective until it has succeeded.
  MPI_Comm node();

private:
  MPI_Comm duplicate;
  OwnedComm shared_memory;
  int own_rank = query(MPI_Comm_rank, duplicate);
  int ranks = query(MPI_Comm_size, duplicate);
  Cleanup cleanup{[this] {
    shared_memory = {};
    MPI_Comm_free(&duplicate);
  }};
};

/// In any order.
bool have_same_ranks(MPI_Comm one, MPI_Comm other);

inline OwnedGroup group_of(MPI_Comm comm) {
  return OwnedGroup::make(MPI_Comm_group, comm);
}

/// For finding out whether the MPI library can provide something: errors on
/// the private communicator are not fatal during `call`. Returns its result.
template <class Call>
auto with_errors_returned(MPI_Comm comm, const Call &call) {
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  const auto result = call();
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
  return result;
}

/// Collective. `make` is an MPI call on `parent` that makes a communicator.
/// Returns that, with fatal errors, or none on all ranks if it fails on any.
OwnedComm try_to_derive(MPI_Comm parent,
                        const std::function<int(MPI_Comm *)> &make);

} // namespace apollo::mpi::detail
