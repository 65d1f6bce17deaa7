// One array that may have a copy on a device, and which of its bytes are stale
// where. No byte is stale on both sides, and a discarded one on neither. Not
// thread-safe.
//
// An array in the tracked heap is a block's pages, and changes sides by whole
// pages. Once it has a guard, those that are stale on the host are absent, and
// only those that are stale on the device are writable. Until then the host may
// change it unseen.
#pragma once

#include "data/residency/array_observer.hpp"
#include "data/residency/placement.hpp"
#include "data/residency/read_ahead.hpp"
#include "device/device.hpp"
#include "footprint/range_tree.hpp"
#include "heap/page_guard.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace apollo::runtime {

/// Whether the tuner picked the side of a launch, and has voted already.
enum class SideChoice : bool { forced, tuned };

enum class ArrayKind : std::uint8_t { resident, constant, heap };

class TrackedArray {
public:
  TrackedArray(ByteRange bytes, ArrayKind kind, TransferModel &costs);

  bool is_in_heap() const { return kind == ArrayKind::heap; }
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
    if ((buffer && stale[side].overlaps(wanted)) ||
        (guard && guard->blank_pages().overlaps(wanted)))
      refresh(side, {{this, wanted}});
  }
  void note_written(Side side, const ByteRanges &written);
  void discard(const ByteRanges &dead);

  TransferCost transfer_cost(const ArrayUse &use);
  /// A use that had no choice of side counts towards the affinity.
  void note_use(Side side, const ArrayUse &use, SideChoice side_choice);

  // For an array in the heap.

  bool raise_guard();
  /// Lets the host use those pages without a fault.
  void open_on_host(const ArrayUse &use);
  /// Returns how many bytes it fetched.
  std::size_t serve(const heap::Fault &fault);
  /// Unlike `refresh`, it leaves the blank pages absent.
  void fetch_stale_pages(const ByteRanges &among);
  void leave_device();
  /// Whether the host could change any of the bytes unseen.
  bool may_change_unseen(ByteRange part) const;

  /// How long this thread has spent on moving arrays, and all have waited for
  /// faults.
  static double seconds_moving();

  const ByteRange bytes;
  const bool is_constant;
  /// Changes with the array's values, and is never that of another array.
  std::uint64_t version;
  /// Null unless checking.
  std::unique_ptr<ArrayObserver> observer;

  std::unique_ptr<heap::PageGuard> guard;
  /// The number of the latest device launch that wanted it.
  std::uint64_t last_use = 0;
  bool is_too_large = false;
  /// Unlike scratch space.
  bool is_known_to_host = false;

private:
  /// A new array that is discarded whole has no home until its first write.
  enum class State : std::uint8_t { fresh, unplaced, written };

  void add_copies(Side side, const ByteRanges &ranges, Copies &copies);
  void look_for_first_write();
  double round_trip() const { return 2 * costs.seconds(bytes.size()); }

  const ArrayKind kind;
  TransferModel &costs;
  std::optional<DeviceBuffer> buffer;
  BySide<RangeTree> stale;
  Affinity affinity;
  State state = State::fresh;
  BySide<std::uint64_t> version_when_wanted;
  /// Since the device last wrote, and in the stay on the host before that.
  double seconds_of_faults = 0;
  double seconds_of_earlier_faults = 0;
  ReadAhead for_missing_pages;
  ReadAhead for_writes;
};

std::uint64_t new_version();

} // namespace apollo::runtime
