// One array that may have a copy on a device, and which of its bytes are stale
// where. No byte is stale on both sides, and a discarded one on neither. Not
// thread-safe.
#pragma once

#include "data/residency/array_observer.hpp"
#include "data/residency/placement.hpp"
#include "device/device.hpp"
#include "footprint/range_tree.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace apollo::runtime {

/// Whether the tuner picked the side of a launch, and has voted already.
enum class SideChoice : bool { forced, tuned };

class TrackedArray {
public:
  TrackedArray(ByteRange bytes, bool is_constant, TransferModel &costs);

  bool has_copy() const { return buffer.has_value(); }
  /// Null unless it has one.
  const DeviceBuffer *device_copy() const {
    return buffer ? &*buffer : nullptr;
  }
  const RangeTree &stale_on(Side side) const { return stale[side]; }
  /// Throws OffloadFailure if the device has no room.
  DeviceAllocation allocate_on(const Device &device, std::size_t alignment);

  using Wanted = std::vector<std::pair<TrackedArray *, ByteRanges>>;
  /// Makes those bytes of each array current, with one wait for each device.
  static void refresh(Side side, Wanted wanted);
  void refresh(Side side, const ByteRanges &wanted) {
    if (buffer && stale[side].overlaps(wanted))
      refresh(side, {{this, wanted}});
  }
  void note_written(Side side, const ByteRanges &written);
  void discard(const ByteRanges &dead);

  TransferCost transfer_cost(const ArrayUse &use);
  /// A use that had no choice of side counts towards the affinity.
  void note_use(Side side, const ArrayUse &use, SideChoice side_choice);

  /// How long this thread has spent on moving arrays.
  static double seconds_moving();

  const ByteRange bytes;
  const bool is_constant;
  /// Changes with the array's values, and is never that of another array.
  std::uint64_t version;
  /// Null unless checking.
  std::unique_ptr<ArrayObserver> observer;

private:
  /// A new array that is discarded whole has no home until its first write.
  enum class State : std::uint8_t { fresh, unplaced, written };

  void add_copies(Side side, const ByteRanges &ranges, Copies &copies);
  double round_trip() const { return 2 * costs.seconds(bytes.size()); }

  TransferModel &costs;
  std::optional<DeviceBuffer> buffer;
  BySide<RangeTree> stale;
  Affinity affinity;
  State state = State::fresh;
  BySide<std::uint64_t> version_when_wanted;
};

std::uint64_t new_version();

} // namespace apollo::runtime
