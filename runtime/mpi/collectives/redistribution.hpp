// What the operations share that receive a block from every rank.
#pragma once

#include "mpi/collectives/operation.hpp"
#include "mpi/collectives/type_signature.hpp"

namespace apollo::mpi::detail::collectives {

class Redistribution : public Operation {
public:
  Redistribution(const char *name, MPI_Comm original, MPI_Datatype sendtype,
                 MPI_Datatype recvtype);

protected:
  /// As count_error(), for arrays. The second also finds blocks that overlap.
  std::string counts_error(const std::string &array, const int *counts,
                           const int *displacements) const;
  std::string receive_counts_error(const int *counts,
                                   const int *displacements) const;

  /// A block for each rank.
  Blocks lay_out(Buffer buffer, const int *counts,
                 const int *displacements) const;
  /// Collective. Throws, and changes nothing, unless each block fits what its
  /// rank sends here.
  void set_incoming(Blocks blocks, const std::vector<TypeSignature> &sent);

  /// It has no send arguments, so those of the receiving side stand in.
  bool is_only_in_place;
  Datatype receive_type;
  /// Has the same handle if it is the same, so that a copy can tell.
  Datatype send_type;
  TypeSignature sent_element;
  const Blocks &incoming = layout.result;

private:
  TypeSignature received_element;
};

} // namespace apollo::mpi::detail::collectives
