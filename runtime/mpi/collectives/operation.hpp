// A collective with all of its arguments but the buffers.
#pragma once

#include "mpi/collectives/algorithm.hpp"
#include "mpi/collectives/program.hpp"
#include "mpi/support/communicator.hpp"

#include <string>
#include <vector>

namespace apollo::mpi::detail::collectives {

class Combiner;

/// What a call does to this rank's buffers.
struct Shape {
  Span sent;
  Span received;
  /// Whether the result leaves no gaps in `received`.
  bool is_filled = false;
  /// Why a call must not pass MPI_IN_PLACE, or why it must. Else null.
  const char *in_place_fault = nullptr;
  const char *separate_fault = nullptr;
  /// The size of the problem, which is the same on all ranks.
  MPI_Count bytes = 0;
};

/// Constructors are collective, and throw on all ranks or on none.
class Operation {
public:
  Operation(const Communicator &comm, std::string name)
      : comm(comm.handle()), rank(comm.rank()), ranks(comm.size()),
        own_name(std::move(name)) {}
  Operation(const Operation &) = delete;
  Operation &operator=(const Operation &) = delete;
  virtual ~Operation() = default;

  const std::string &name() const { return own_name; }
  const Shape &shape() const { return own_shape; }

  /// The same on all ranks and for all shapes. The usual one is the first.
  /// `forced` is the name that the plan's constructor was given.
  std::vector<Algorithm> algorithms(const std::string &forced) const;
  /// What bears on the best algorithm, apart from the size.
  virtual std::string tag() const = 0;
  virtual const Combiner *combiner() const { return nullptr; }
  /// Whether a call in place needs much more memory than another. MPI then has
  /// all ranks agree on which it is.
  virtual bool needs_copy_in_place() const { return false; }

  /// Of the receive buffer, on a rank that receives.
  virtual std::vector<Block> result_blocks() const = 0;
  /// Copies those from one such buffer to another, without their gaps.
  void copy_result(const void *from, void *to) const;

  /// The messages do not depend on `is_in_place`.
  virtual void write(Program &program, const Algorithm &algorithm,
                     bool is_in_place) const = 0;
  /// Blocks unless there is a request to fill.
  virtual void call_library(const void *send, void *receive,
                            MPI_Request *request) const = 0;

protected:
  /// All but the library's. The first is good at most sizes.
  virtual std::vector<Algorithm> own_algorithms() const = 0;

  /// Collective: leaves the library's algorithm out if it holds on any rank.
  void avoid_library_if(bool holds_here);
  /// Collective. Open MPI sizes its temporary buffers by the extent, and fails
  /// on a negative one.
  void avoid_library_if_backwards(const ElementType &type) {
    avoid_library_if(type.extent() < 0);
  }
  /// For one that works, but gives other bits than the rest.
  void use_library_only_by_name() { is_library_alike = false; }

  /// The rank so many places on, round the ring.
  int shifted(int places) const { return (rank + places + ranks) % ranks; }

  MPI_Comm comm;
  int rank;
  int ranks;
  Shape own_shape;

private:
  std::string own_name;
  bool is_library_safe = true;
  bool is_library_alike = true;
};

} // namespace apollo::mpi::detail::collectives
