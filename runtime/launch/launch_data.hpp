// Evaluates a kernel's description for one launch.
#pragma once

#include "device/mappings.hpp"
#include "sections/byte_ranges.hpp"
#include "sections/description.hpp"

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
struct Touch {
  std::size_t array;
  Use use;
  ByteRange bytes;
  bool is_exact; ///< If not, `bytes` may reach outside the array.

  bool operator==(const Touch &other) const {
    return array == other.array && use == other.use && bytes == other.bytes;
  }
};

/// A place in memory where the kernel finds the origin of an array.
struct Slot {
  std::uintptr_t address;
  std::size_t array;
};

/// The arrays are the inputs, then the list of indices, then loaded pointers.
struct Layout {
  std::vector<std::uintptr_t> origins;
  std::vector<Touch> touches;
  std::vector<Slot> slots;
  std::vector<std::pair<std::size_t, std::size_t>> related;
};

/// What the accesses without a closed form add to a layout.
struct OpenExtents : Layout {
  /// For each origin, the input that stands for it.
  std::vector<std::size_t> inputs;
  /// The bytes that they were worked out from.
  std::vector<ByteRange> loaded;
  /// They are only likely, until the device has run the inspector.
  bool need_check = false;
  /// They are whole arrays, which may be gone by a later launch.
  bool are_guessed = false;
};

struct LaunchData : Layout {
  std::vector<std::uint64_t> inputs;
  std::vector<char> whole_closure;
  /// A device's copies must be aligned as the host's are, up to this.
  std::size_t alignment = 1;
  /// The touches are right only while these bytes keep their values.
  ByteRanges assumed;
  /// The application's mappings that hold any of the above.
  std::vector<Mapping> mapped;
  /// Why the touches cannot be relied on, or null.
  const char *obstacle = nullptr;

  std::size_t list_array() const { return inputs.size(); }
  std::vector<Mapping> note_mappings(ByteRange bytes);
  void add(const OpenExtents &extents);
};

inline constexpr const char *no_extent =
    "the extent of an array cannot be found";

/// Leaves out the accesses that have no closed form.
LaunchData evaluate_launch(const Description &description,
                           const Launch &launch);

} // namespace apollo::runtime
