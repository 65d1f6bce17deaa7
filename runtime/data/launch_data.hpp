// All that is known about the data of one launch.
#pragma once

#include "device/mappings.hpp"
#include "footprint/layout.hpp"

namespace apollo::runtime {

struct LaunchData : Layout {
  std::vector<std::uint64_t> inputs;
  std::vector<char> whole_closure;
  /// A device's copies must be aligned as the host's are, up to this.
  std::size_t alignment = 1;
  /// The accesses are right only while these bytes keep their values.
  ByteRanges assumed;
  /// The application's mappings that hold any of the above.
  std::vector<Mapping> mapped;
  /// Why the accesses cannot be relied on, or null.
  const char *obstacle = nullptr;

  std::size_t list_array() const { return inputs.size(); }
  std::vector<Mapping> note_mappings(ByteRange bytes);
  void add(const IrregularExtents &extents);
  /// Sets the obstacle if one of these stores to `assumed`.
  void check_assumptions(const std::vector<AccessRange> &ranges);
};

inline constexpr const char *no_extent =
    "the extent of an array cannot be found";

} // namespace apollo::runtime
