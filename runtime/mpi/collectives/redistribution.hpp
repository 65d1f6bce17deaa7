// What the operations share that receive a block from every rank.
#pragma once

#include "mpi/collectives/operation.hpp"
#include "mpi/collectives/signature.hpp"

#include <optional>

namespace apollo::mpi::detail::collectives {

using Blocks = std::vector<Block>;

Span span_of(const Blocks &blocks);
MPI_Count bytes_of(const Blocks &blocks);

class Redistribution : public Operation {
public:
  std::string tag() const override;
  Blocks result_blocks() const override { return incoming; }

protected:
  Redistribution(const Communicator &comm, const std::string &name,
                 MPI_Datatype sendtype, MPI_Datatype recvtype);

  /// A block for each rank.
  Blocks lay_out(Buffer buffer, const int *counts,
                 const int *displacements) const;
  /// Collective: throws unless each block fits what its rank sends here.
  void require_fit(const Blocks &blocks,
                   const std::vector<Signature> &sent) const;
  void set_blocks(Span sent, Blocks blocks);

  /// It has no send arguments, so those of the receiving side stand in.
  bool is_only_in_place;
  ElementType receive_type;
  /// Left out if it is the same, so that a copy can tell.
  std::optional<ElementType> other_type;
  const ElementType &send_type;
  Signature sent_element;
  Blocks incoming;

private:
  MPI_Datatype checked(MPI_Datatype recvtype) const;

  Signature received_element;
};

} // namespace apollo::mpi::detail::collectives
