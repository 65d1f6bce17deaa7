// The memory that an exchange reads and fills.
#pragma once

#include "mpi/halo/pattern.hpp"

#include <cstddef>
#include <vector>

namespace apollo::mpi::detail {

/// Where each shift's cells lie.
class FieldLayout {
public:
  explicit FieldLayout(std::vector<BlockPair> blocks);
  FieldLayout(const FieldLayout &) = delete;
  FieldLayout &operator=(const FieldLayout &) = delete;
  ~FieldLayout();

  const BlockPair &blocks(std::size_t shift) const { return pairs[shift]; }
  /// Describes both blocks, each from its first byte.
  MPI_Datatype type(std::size_t shift) const { return types[shift]; }

private:
  std::vector<BlockPair> pairs;
  std::vector<MPI_Datatype> types;
};

struct HaloField {
  std::byte *base;
  const FieldLayout *layout;

  /// Copies what a shift sends, and what it has received.
  void pack(std::size_t shift, std::byte *packed) const;
  void unpack(std::size_t shift, const std::byte *packed) const;

  std::byte *first_out(std::size_t shift) const {
    return base + layout->blocks(shift).out.offset;
  }
  std::byte *first_in(std::size_t shift) const {
    return base + layout->blocks(shift).in.offset;
  }
};

} // namespace apollo::mpi::detail
