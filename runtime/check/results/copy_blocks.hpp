// Decides which arrays of a launch are copied together, and which not at all.
#pragma once

#include "check/results/touched_data.hpp"

#include <vector>

namespace apollo::runtime {

/// Arrays that overlap or are compared, and so must keep their distances.
struct CopyBlock {
  ByteRange bytes;
  std::vector<std::size_t> arrays;
  /// It holds a global, or a pointer that stays in place leads to it.
  bool is_in_place = false;
};

struct CopyBlocks {
  explicit CopyBlocks(const TouchedData &touched);

  /// Throws CannotCheck if none holds it.
  const CopyBlock &around(const Slot &slot) const;

  /// In the order of their addresses.
  std::vector<CopyBlock> all;
};

} // namespace apollo::runtime
