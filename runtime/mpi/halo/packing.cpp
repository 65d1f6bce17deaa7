#include "mpi/halo/packing.hpp"

namespace apollo::mpi::detail {

HaloPacking::HaloPacking(PackingKind kind, const HaloPattern &pattern)
    : kind(kind), comm(pattern.comm) {
  if (is_in_place())
    return;
  std::size_t total = 0;
  for (const Shift &shift : pattern.shifts) {
    int size = shift.size;
    if (kind == PackingKind::mpi_pack)
      MPI_Pack_size(shift.size, MPI_BYTE, comm, &size);
    buffers.push_back({size, nullptr, nullptr});
    total += size;
  }
  memory.resize(2 * total);
  std::byte *next = memory.data();
  for (Buffers &own : buffers) {
    own.out = next;
    own.in = next + total;
    next += own.size;
  }
}

HaloMessage HaloPacking::outgoing(HaloField field, std::size_t shift) const {
  if (is_in_place())
    return {field.first_out(shift), 1, field.layout->type(shift)};
  return {buffers[shift].out, buffers[shift].size, unit()};
}

HaloMessage HaloPacking::incoming(HaloField field, std::size_t shift) const {
  if (is_in_place())
    return {field.first_in(shift), 1, field.layout->type(shift)};
  return {buffers[shift].in, buffers[shift].size, unit()};
}

HaloMessage HaloPacking::pack(HaloField field, std::size_t shift) {
  HaloMessage message = outgoing(field, shift);
  if (kind == PackingKind::by_hand) {
    field.pack(shift, buffers[shift].out);
  } else if (kind == PackingKind::mpi_pack) {
    message.count = 0;
    MPI_Pack(field.first_out(shift), 1, field.layout->type(shift),
             message.address, buffers[shift].size, &message.count, comm);
  }
  return message;
}

void HaloPacking::unpack(HaloField field, std::size_t shift) {
  if (kind == PackingKind::by_hand) {
    field.unpack(shift, buffers[shift].in);
  } else if (kind == PackingKind::mpi_pack) {
    int position = 0;
    MPI_Unpack(buffers[shift].in, buffers[shift].size, &position,
               field.first_in(shift), 1, field.layout->type(shift), comm);
  }
}

} // namespace apollo::mpi::detail
