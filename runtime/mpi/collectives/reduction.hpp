// What allreduce and reduce share.
#pragma once

#include "mpi/collectives/combiner.hpp"
#include "mpi/collectives/fold.hpp"
#include "mpi/collectives/operation.hpp"

namespace apollo::mpi::detail::collectives {

class Reduction : public Operation {
public:
  std::string tag() const override;
  const Combiner *combiner() const override { return &op; }
  std::vector<Block> result_blocks() const override { return {result()}; }

protected:
  Reduction(const Communicator &comm, const std::string &name, int count,
            MPI_Datatype datatype, MPI_Op op);

  Block result() const { return {Buffer::receive, 0, count, &type}; }
  Block operand(bool is_in_place) const {
    return {is_in_place ? Buffer::receive : Buffer::send, 0, count, &type};
  }

  int count;
  ElementType type;
  Combiner op;
  Order order;

private:
  MPI_Datatype checked(MPI_Datatype datatype, MPI_Op given) const;

  std::string op_name;
};

} // namespace apollo::mpi::detail::collectives
