// The memory that an exchange reads and fills.
#pragma once

#include "mpi/halo/pattern.hpp"
#include "mpi/support/owned.hpp"

namespace apollo::mpi::detail {

/// Where a shift's cells lie. The type describes both blocks, each from its
/// first byte.
struct ShiftLayout {
  BlockPair blocks;
  OwnedDatatype type;
};

using FieldLayout = std::vector<ShiftLayout>;
FieldLayout make_layout(const std::vector<BlockPair> &blocks);

struct HaloMessage {
  std::byte *address;
  int count;
  MPI_Datatype type;
};

struct HaloField {
  std::byte *base;
  const FieldLayout *layout;

  /// Copies what a shift sends, and what it has received.
  void pack(int shift, std::byte *packed) const;
  void unpack(int shift, const std::byte *packed) const;

  /// The same cells, where they lie.
  HaloMessage outgoing(int shift) const {
    const auto &[blocks, type] = (*layout)[shift];
    return {base + blocks.out.offset, 1, type.get()};
  }
  HaloMessage incoming(int shift) const {
    const auto &[blocks, type] = (*layout)[shift];
    return {base + blocks.in.offset, 1, type.get()};
  }
};

} // namespace apollo::mpi::detail
