// Apollo's own loops for MPI's predefined operations.
//
// The library's cannot be relied on. Open MPI 4.1 compares MPI_UNSIGNED_LONG as
// signed and MPI_OFFSET as unsigned. Its vector code saturates sums of 8 and 16
// bits while its scalar code wraps around, so a result would depend on where an
// algorithm cuts the buffer.
#pragma once

#include <mpi.h>

#include <optional>

namespace apollo::mpi::detail::collectives {

struct ReduceKernel {
  /// Commutes bit for bit, and ignores its last argument.
  MPI_User_function *function;
  /// Whether every grouping gives the same bits.
  bool is_associative;
};

/// Nothing for a user's operation, or a datatype of an unknown format.
std::optional<ReduceKernel> find_kernel(MPI_Op op, MPI_Datatype type);

} // namespace apollo::mpi::detail::collectives
