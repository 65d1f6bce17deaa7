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

struct HaloMessage {
  void *address;
  int count;
  MPI_Datatype type;
};

class HaloPacking {
public:
  HaloPacking(PackingKind kind, const HaloPattern &pattern);

  /// Whether the messages depend on the field.
  bool is_in_place() const { return kind == PackingKind::datatype; }

  HaloMessage outgoing(HaloField field, std::size_t shift) const;
  HaloMessage incoming(HaloField field, std::size_t shift) const;
  /// Fills the outgoing message, and returns the part of it that is used.
  HaloMessage pack(HaloField field, std::size_t shift);
  void unpack(HaloField field, std::size_t shift);

private:
  struct Buffers {
    int size;
    std::byte *out;
    std::byte *in;
  };

  MPI_Datatype unit() const {
    return kind == PackingKind::mpi_pack ? MPI_PACKED : MPI_BYTE;
  }

  PackingKind kind;
  MPI_Comm comm;
  std::vector<std::byte> memory;
  std::vector<Buffers> buffers; ///< By shift.
};

} // namespace apollo::mpi::detail
