// The operation of a reduction, which all its algorithms apply alike.
#pragma once

#include "mpi/collectives/arithmetic.hpp"
#include "mpi/collectives/borrowed_op.hpp"
#include "mpi/collectives/element_type.hpp"
#include "mpi/collectives/grouping.hpp"

namespace apollo::mpi::detail::collectives {

/// The application may free the operation and the datatype.
class Combiner {
public:
  Combiner(MPI_Op op, MPI_Datatype type);
  Combiner(const Combiner &) = delete;
  Combiner &operator=(const Combiner &) = delete;
  ~Combiner();

  /// What it takes for all algorithms to give the same bits on so many ranks.
  Order order_on(int ranks) const;
  /// For the library's algorithm.
  MPI_Op handle() const { return arithmetic ? own_op : given.handle(); }

  void apply(void *left, void *right_and_result, int count) const {
    if (arithmetic)
      arithmetic->function(left, right_and_result, &count, nullptr);
    else
      MPI_Reduce_local(left, right_and_result, count, type, given.handle());
  }

private:
  std::optional<Arithmetic> arithmetic;
  MPI_Op own_op = MPI_OP_NULL;
  BorrowedOp given;
  /// A user's function gets this very handle. It stays valid because MPI keeps
  /// a datatype for as long as one that was derived from it.
  MPI_Datatype type;
  ElementType derived;
};

} // namespace apollo::mpi::detail::collectives
