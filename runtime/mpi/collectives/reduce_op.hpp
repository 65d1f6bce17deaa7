// The operation of a reduction, which all its algorithms apply alike.
#pragma once

#include "mpi/collectives/datatype.hpp"
#include "mpi/collectives/grouping.hpp"
#include "mpi/collectives/reduce_kernels.hpp"
#include "mpi/collectives/retained_op.hpp"

namespace apollo::mpi::detail::collectives {

/// The application may free the operation and the datatype.
class ReduceOp {
public:
  ReduceOp(MPI_Op op, MPI_Datatype type)
      : kernel(find_kernel(op, type)), given(op), type(type),
        derived(Datatype::duplicate(type)) {
    if (kernel)
      own_op = OwnedOp::make(MPI_Op_create, kernel->function, 1);
  }

  /// What it takes for all algorithms to give the same bits on so many ranks.
  Order order_on(int ranks) const {
    // A user's operation may round, or break ties by position, even if it is
    // declared to commute.
    if (!kernel)
      return ranks == 1 ? Order::any : Order::by_rank;
    return kernel->is_associative || ranks <= 2 ? Order::any : Order::grouped;
  }

  /// For the library's algorithm.
  MPI_Op handle() const { return kernel ? own_op.get() : given.handle(); }

  void apply(void *left, void *right_and_result, int count) const {
    if (kernel)
      kernel->function(left, right_and_result, &count, nullptr);
    else
      MPI_Reduce_local(left, right_and_result, count, type, given.handle());
  }

private:
  std::optional<ReduceKernel> kernel;
  OwnedOp own_op;
  RetainedOp given;
  /// A user's function gets this very handle. It stays valid because MPI keeps
  /// a datatype for as long as one that was derived from it.
  MPI_Datatype type;
  Datatype derived;
};

} // namespace apollo::mpi::detail::collectives
