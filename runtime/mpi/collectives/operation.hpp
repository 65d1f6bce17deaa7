// A collective with all of its arguments but the buffers.
#pragma once

#include "mpi/collectives/algorithm.hpp"
#include "mpi/support/agreement.hpp"
#include "mpi/support/communicator.hpp"

#include <memory>

namespace apollo::mpi::detail::collectives {

class ReduceOp;

/// What a call does to this rank's buffers.
struct BufferLayout {
  ByteRange sent;
  /// Of the receive buffer. None on a rank that receives nothing.
  Blocks result;
  ByteRange received;
  /// Whether the result leaves no gaps in `received`.
  bool is_dense = false;
  /// Why a call must not pass MPI_IN_PLACE, or why it must. Else null.
  const char *in_place_error = nullptr;
  const char *separate_error = nullptr;
  /// The size of the problem, which is the same on all ranks.
  MPI_Count bytes = 0;

  /// Also sets `received` and `is_dense`.
  void set_result(Blocks blocks);
};

/// Each describes the mistake in an argument, or is empty if there is none.
std::string type_error(const std::string &name, MPI_Datatype type);
std::string count_error(const std::string &name, int count);

/// Constructors are collective, and throw on all ranks or on none.
class Operation {
public:
  Operation(const char *name, MPI_Comm original);
  virtual ~Operation() = default;

  const char *const name;
  /// Shared with the plan, whose tuners outlive MPI and this object.
  const std::shared_ptr<Communicator> communicator;

  // Only the derived classes change these.
  BufferLayout layout;
  /// What bears on the best algorithm, apart from the size.
  std::string tag;
  const ReduceOp *reduce_op = nullptr;
  /// Whether a call in place needs much more memory than another. MPI then has
  /// all ranks agree on which it is.
  bool needs_copy_in_place = false;

  /// The same on all ranks and for all counts. The usual one is the first.
  /// `forced` is the name that the plan's constructor was given.
  std::vector<Algorithm> algorithms(const std::string &forced) const;

  /// Copies the result from one receive buffer to another, without its gaps.
  void copy_result(const void *from, void *to) const;

  /// Blocks unless there is a request to fill.
  virtual void call_library(const void *send, void *receive,
                            MPI_Request *request) const = 0;

protected:
  /// All but the library's. The first is good at most sizes.
  virtual std::vector<Algorithm> own_algorithms() const = 0;

  /// For call_library(). The arguments are those before the communicator.
  template <auto Blocking, auto Nonblocking, class... Arguments>
  void call(MPI_Request *request, Arguments... arguments) const {
    if (request == nullptr)
      Blocking(arguments..., comm);
    else
      Nonblocking(arguments..., comm, request);
  }

  /// Collective. Throws on all ranks if any has an error that is not empty.
  void check(std::initializer_list<std::string> errors) const;
  void check_root(int root) const;

  /// Collective: leaves the library's algorithm out if it holds on any rank.
  void avoid_library_if(bool holds_here);
  /// Collective. Open MPI sizes its temporary buffers by the extent, and fails
  /// on a negative one.
  void avoid_library_if_extent_is_negative(const Datatype &type) {
    avoid_library_if(type.extent() < 0);
  }

  const MPI_Comm comm = communicator->handle();
  const int rank = communicator->rank();
  const int ranks = communicator->size();
  /// If not, the library's algorithm runs only if it is asked for by name.
  bool library_gives_same_bits = true;

private:
  bool is_library_safe = true;
};

} // namespace apollo::mpi::detail::collectives
