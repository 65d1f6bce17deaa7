// What allreduce and reduce share.
#pragma once

#include "mpi/collectives/fold.hpp"
#include "mpi/collectives/operation.hpp"

namespace apollo::mpi::detail::collectives {

#ifdef MPICH_VERSION
inline constexpr bool is_mpich = true;
#else
inline constexpr bool is_mpich = false;
#endif

class Reduction : public Operation {
public:
  std::string tag() const override;
  MPI_Op reduction() const override { return op; }

protected:
  Reduction(const Communicator &comm, const std::string &name, int count,
            MPI_Datatype datatype, MPI_Op op);

  Block result() const { return {Buffer::receive, 0, count, &type}; }
  Block operand(bool is_in_place) const {
    return {is_in_place ? Buffer::receive : Buffer::send, 0, count, &type};
  }

  int count;
  MPI_Op op;
  ElementType type;
  Order order;

private:
  MPI_Datatype checked(MPI_Datatype datatype) const;
};

} // namespace apollo::mpi::detail::collectives
