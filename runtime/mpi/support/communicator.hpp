// Private duplicates of the application's communicators, on which no message of
// ours can match one of its own.
#pragma once

#include "mpi/support/lifetime.hpp"

#include <mpi.h>

#include <memory>
#include <typeindex>
#include <utility>
#include <vector>

namespace apollo::mpi::detail {

/// Has the ranks and the topology of the original. Errors on it are fatal
/// whatever the original's handler, so that none can pass unseen.
class Communicator {
public:
  /// Collective. For an operation that can be in flight beside others, which
  /// then has all tags to itself. The application may free the original.
  /// Throws Error without MPI, and for a null communicator or
  /// intercommunicator.
  explicit Communicator(MPI_Comm original);

  /// For blocking operations: the one duplicate that is cached on `original`
  /// until that is freed or MPI ends. The first call is collective.
  static Communicator &of(MPI_Comm original);

  /// MPI_COMM_NULL once MPI has been finalised.
  MPI_Comm handle() const { return duplicate; }
  int rank() const { return own_rank; }
  int size() const { return ranks; }

  /// The ranks that share memory with this one. The first call is collective.
  MPI_Comm node();

  /// The one `State(*this)`, made at the first call and destroyed, newest
  /// first, while the handle is still valid.
  template <class State> State &attached() {
    for (const auto &[type, state] : attachments)
      if (type == typeid(State))
        return *static_cast<State *>(state.get());
    const auto state = std::make_shared<State>(*this);
    attachments.emplace_back(typeid(State), state);
    return *state;
  }

private:
  void free();

  MPI_Comm duplicate;
  MPI_Comm shared_memory = MPI_COMM_NULL;
  int own_rank = 0;
  int ranks = 0;
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> attachments;
  Cleanup cleanup{[this] { free(); }};
};

/// While it lives, calls on the communicator return their errors: for finding
/// out whether the MPI library can provide something.
class ReturningErrors {
public:
  explicit ReturningErrors(MPI_Comm comm) : comm(comm) {
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  }
  ReturningErrors(const ReturningErrors &) = delete;
  ReturningErrors &operator=(const ReturningErrors &) = delete;
  ~ReturningErrors() { MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL); }

private:
  MPI_Comm comm;
};

} // namespace apollo::mpi::detail
