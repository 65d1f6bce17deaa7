// Lets an application free its MPI_Op while a plan still uses it, as it may
// with MPI's own nonblocking collectives.
//
// MPI cannot duplicate an operation or attach a callback to one. So this
// library defines MPI_Op_free, which puts off freeing a retained one.
#pragma once

#include <mpi.h>

namespace apollo::mpi::detail::collectives {

class RetainedOp {
public:
  explicit RetainedOp(MPI_Op op);
  RetainedOp(const RetainedOp &) = delete;
  RetainedOp &operator=(const RetainedOp &) = delete;
  ~RetainedOp();

  /// Ends the job if it has been freed by a call that did not come through this
  /// library, as Fortran's may not.
  MPI_Op handle() const;

private:
  MPI_Op op;
  MPI_Fint number;
};

} // namespace apollo::mpi::detail::collectives
