#include "mpi/collectives/redistribution.hpp"

#include "mpi/collectives/arguments.hpp"
#include "mpi/support/agreement.hpp"

namespace apollo::mpi::detail::collectives {

Span span_of(const Blocks &blocks) {
  Span span;
  for (const Block &block : blocks)
    span = span.with(block.span());
  return span;
}

MPI_Count bytes_of(const Blocks &blocks) {
  MPI_Count bytes = 0;
  for (const Block &block : blocks)
    bytes += block.bytes();
  return bytes;
}

Redistribution::Redistribution(const Communicator &comm,
                               const std::string &name, MPI_Datatype sendtype,
                               MPI_Datatype recvtype)
    : Operation(comm, name), is_only_in_place(sendtype == MPI_DATATYPE_NULL),
      receive_type(ElementType::duplicate(checked(recvtype))),
      other_type(is_only_in_place || sendtype == recvtype
                     ? std::nullopt
                     : std::optional(ElementType::duplicate(sendtype))),
      send_type(other_type ? *other_type : receive_type),
      sent_element(Signature::of(is_only_in_place ? recvtype : sendtype)),
      received_element(Signature::of(recvtype)) {
  avoid_library_if_backwards(send_type);
  avoid_library_if_backwards(receive_type);
  if (is_only_in_place)
    own_shape.separate_fault =
        "sendtype was MPI_DATATYPE_NULL, so sendbuf must be MPI_IN_PLACE";
}

MPI_Datatype Redistribution::checked(MPI_Datatype recvtype) const {
  raise_any_fault(comm, name(), type_fault("recvtype", recvtype));
  return recvtype;
}

std::string Redistribution::tag() const {
  return send_type.has_gaps(2) || receive_type.has_gaps(2) ? "with gaps" : "";
}

Blocks Redistribution::lay_out(Buffer buffer, const int *counts,
                               const int *displacements) const {
  const Block whole{buffer, 0, 0,
                    buffer == Buffer::send ? &send_type : &receive_type};
  Blocks blocks(ranks);
  for (int peer = 0; peer < ranks; ++peer)
    blocks[peer] = whole.part(displacements[peer], counts[peer]);
  return blocks;
}

void Redistribution::require_fit(const Blocks &blocks,
                                 const std::vector<Signature> &sent) const {
  std::string fault;
  for (int peer = 0; peer < ranks && fault.empty(); ++peer)
    fault =
        received_element.times(blocks[peer].count).mismatch(sent[peer], peer);
  raise_any_fault(comm, name(), fault);
}

void Redistribution::set_blocks(Span sent, Blocks blocks) {
  incoming = std::move(blocks);
  own_shape.sent = sent;
  own_shape.received = span_of(incoming);
  own_shape.is_filled = own_shape.received.size() == bytes_of(incoming);
}

} // namespace apollo::mpi::detail::collectives
