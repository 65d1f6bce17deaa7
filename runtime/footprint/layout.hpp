// One launch, and the host addresses that it touches.
#pragma once

#include "footprint/byte_ranges.hpp"
#include "footprint/description.hpp"

#include <apollo/detail/space.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace apollo::runtime {

struct Launch {
  const detail::Segment &segment;
  void *body;

  std::uint64_t trips() const {
    return static_cast<std::uint64_t>(segment.end) -
           static_cast<std::uint64_t>(segment.begin);
  }
  ByteRange list_bytes() const {
    return ByteRange::at(segment.list, trips() * segment.index_size);
  }
};

/// The host addresses of one access.
struct AccessRange {
  std::size_t array;
  Use use;
  ByteRange bytes;
  bool is_exact; ///< If not, `bytes` may reach outside the array.

  bool operator==(const AccessRange &other) const {
    return array == other.array && use == other.use && bytes == other.bytes;
  }
};

bool stores_to(const std::vector<AccessRange> &accesses,
               const ByteRanges &bytes);

/// A place in memory where the kernel finds the origin of an array.
struct Slot {
  std::uintptr_t address;
  std::size_t array;
};

/// The arrays are the inputs, then the list of indices, then loaded pointers.
struct Layout {
  std::vector<std::uintptr_t> origins;
  std::vector<AccessRange> accesses;
  std::vector<Slot> slots;
  std::vector<std::pair<std::size_t, std::size_t>> related;
};

/// For each array, the one that stands for all that it is related to.
std::vector<std::size_t> find_groups(const Layout &layout);
/// One range for each set of arrays that overlap, sorted. Arrays that only
/// touch stay apart, so that each can lie in a mapping of its own.
std::vector<ByteRange> merge_overlapping(std::vector<ByteRange> arrays);

/// What the accesses without a closed form, such as `x[index[i]]`, add to a
/// layout.
struct IrregularExtents : Layout {
  /// For each origin, the input that stands for it.
  std::vector<std::size_t> inputs;
  /// The bytes that they were worked out from.
  std::vector<ByteRange> loaded;
  /// They are only likely, until the device has run the inspector.
  bool need_check = false;
  /// They are whole arrays, which may be gone by a later launch.
  bool are_guessed = false;
};

} // namespace apollo::runtime
