// What allreduce and reduce share.
#pragma once

#include "mpi/collectives/operation.hpp"
#include "mpi/collectives/reduce_op.hpp"

namespace apollo::mpi::detail::collectives {

class Reduction : public Operation {
public:
  Reduction(const char *name, MPI_Comm original, int count,
            MPI_Datatype datatype, MPI_Op op);

protected:
  Block result() const { return {Buffer::receive, 0, count, &type}; }
  Block operand(const Schedule &schedule) const {
    return {schedule.is_in_place ? Buffer::receive : Buffer::send, 0, count,
            &type};
  }

  int count;
  Datatype type;
  ReduceOp op;
  Order order;

private:
  MPI_Datatype checked(MPI_Datatype datatype, MPI_Op given) const;
};

} // namespace apollo::mpi::detail::collectives
