#include "mpi/halo/packing.hpp"

namespace apollo::mpi::detail {

HaloPacking::HaloPacking(PackingKind kind, const HaloPattern &pattern)
    : kind(kind), comm(pattern.comm) {
  if (is_in_place())
    return;
  std::size_t total = 0;
  for (const Shift &shift : pattern.shifts) {
    HaloMessage buffer{nullptr, shift.size, MPI_BYTE};
    if (kind == PackingKind::mpi_pack) {
      MPI_Pack_size(shift.size, MPI_BYTE, comm, &buffer.count);
      buffer.type = MPI_PACKED;
    }
    send_buffers.push_back(buffer);
    total += buffer.count;
  }
  memory.resize(2 * total);
  std::byte *next = memory.data();
  for (HaloMessage &buffer : send_buffers) {
    buffer.address = next;
    receive_buffers.push_back({next + total, buffer.count, buffer.type});
    next += buffer.count;
  }
}

HaloMessage HaloPacking::pack(HaloField field, int shift) {
  HaloMessage message = outgoing(field, shift);
  if (kind == PackingKind::by_hand) {
    field.pack(shift, message.address);
  } else if (kind == PackingKind::mpi_pack) {
    const auto [cells, count, type] = field.outgoing(shift);
    const int capacity = std::exchange(message.count, 0);
    MPI_Pack(cells, count, type, message.address, capacity, &message.count,
             comm);
  }
  return message;
}

void HaloPacking::unpack(HaloField field, int shift) {
  if (kind == PackingKind::by_hand) {
    field.unpack(shift, receive_buffers[shift].address);
  } else if (kind == PackingKind::mpi_pack) {
    const auto [cells, count, type] = field.incoming(shift);
    const HaloMessage &packed = receive_buffers[shift];
    int position = 0;
    MPI_Unpack(packed.address, packed.count, &position, cells, count, type,
               comm);
  }
}

} // namespace apollo::mpi::detail
