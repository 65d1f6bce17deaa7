// How the scattered cells of a shift become one message.
#pragma once

#include "mpi/halo/field.hpp"

#include <cstdint>
#include <vector>

namespace apollo::mpi::detail {

enum class PackingKind : std::uint8_t {
  datatype, ///< Not at all: MPI gets a derived datatype.
  mpi_pack,
  by_hand
};

class HaloPacking {
public:
  HaloPacking(PackingKind kind, const HaloPattern &pattern);

  /// Whether the messages depend on the field.
  bool is_in_place() const { return kind == PackingKind::datatype; }

  HaloMessage outgoing(HaloField field, int shift) const {
    return is_in_place() ? field.outgoing(shift) : send_buffers[shift];
  }
  HaloMessage incoming(HaloField field, int shift) const {
    return is_in_place() ? field.incoming(shift) : receive_buffers[shift];
  }
  /// Fills the outgoing message, and returns the part of it that is used.
  HaloMessage pack(HaloField field, int shift);
  void unpack(HaloField field, int shift);

private:
  PackingKind kind;
  MPI_Comm comm;
  std::vector<std::byte> memory;
  std::vector<HaloMessage> send_buffers; ///< By shift.
  std::vector<HaloMessage> receive_buffers;
};

} // namespace apollo::mpi::detail
