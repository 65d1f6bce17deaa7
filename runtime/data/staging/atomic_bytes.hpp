// A device's atomic operations work on a copy, while other threads or processes
// may go on updating the host's. This merges the two.
#pragma once

#include "data/launch_data.hpp"

#include <vector>

namespace apollo::runtime {

/// Bytes on which a launch makes atomic operations of one kind.
struct AtomicBytes {
  /// Applies the change from `before` to `after` to `host`, which is some of
  /// `bytes`. False if that is not a sum, and the host has made another.
  bool merge(ByteRange host, const char *before, const char *after) const;

  AtomicUse how;
  std::size_t size; ///< Of an element.
  ByteRanges bytes;
};

/// No two overlap.
std::vector<AtomicBytes> find_atomic_bytes(const Description &description,
                                           const LaunchData &data);

} // namespace apollo::runtime
