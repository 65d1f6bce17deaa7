// All arrays that may stay on a device, and the launches that are using them on
// the host. Those of the tracked heap need no pins: see heap_arrays.cpp.
//
// A host launch pins what it touches. A device launch that meets a pin, because
// it is nested in that launch or runs in another thread, treats the array as
// ordinary host memory, so the host's copy stays the current one.
#pragma once

#include "data/launch_data.hpp"
#include "data/residency/residency_mutex.hpp"
#include "data/residency/tracked_array.hpp"
#include "footprint/range_map.hpp"

#include <apollo/detail/residency.hpp>

#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

namespace apollo::runtime {

class Residency {
public:
  // What the application reports: through Resident, or by freeing memory.

  /// Ranges may overlap. They are then kept as one array.
  std::uint64_t add(ByteRange bytes, bool is_constant);
  /// `number` is what `add` returned.
  void remove(std::uint64_t number, detail::Ending how);
  bool has_handle(std::uint64_t number);
  /// Drops the arrays that start in a block which is about to be freed.
  void release(ByteRange block);
  /// Ends the program if this thread freed values that only a device had, and
  /// has not replaced their Resident. A vector that grew has copied stale ones.
  void require_nothing_lost();
  void to_host(ByteRange bytes);
  void host_changed(ByteRange bytes);
  void discard(ByteRange bytes);
  /// Makes those blocks of the tracked heap ordinary memory again.
  void forget_heap_arrays_in(ByteRange bytes);

  // For the runtime's own reads and decisions, which count as no use of an
  // array.

  using Lock = std::unique_lock<ResidencyMutex>;
  /// A device launch holds it from its first look at the data to its last.
  Lock lock();
  bool has_arrays() const { return array_count != 0; }
  bool has_changing_copies() const { return copy_count != 0; }

  void refresh_host(ByteRange bytes);
  /// Returns a range around `bytes` in which the host is current.
  ByteRange refresh_around(ByteRange bytes);
  /// Nothing unless every change to these bytes would change it.
  std::optional<std::uint64_t> version_of(ByteRange bytes);

  // The results of these three are valid while the lock is held.
  /// Null unless one array holds all of `bytes`.
  TrackedArray *array_around(ByteRange bytes);
  /// Those that overlap `bytes`.
  std::vector<TrackedArray *> arrays_in(ByteRange bytes);
  std::vector<TransferCost>
  transfer_costs(const std::vector<AccessRange> &accesses);

  // A launch on a device.

  /// Makes the device current for a launch, and says where the arrays are.
  std::vector<DeviceAllocation> allocate(const Device &device,
                                         const LaunchData &data,
                                         SideChoice side_choice);
  /// After that launch has run, with what `allocate` returned.
  void note_written(const LaunchData &data,
                    const std::vector<DeviceAllocation> &persistent);

  /// As `allocate` does for its arrays, until `end_launch`.
  void shield_from_eviction(TrackedArray &array) {
    note_launch_of({{&array, {}}});
  }
  void end_launch();

  // A launch on the host.

  struct Pin {
    bool holds_everything = false;
    ByteRanges read;
    ByteRanges written;
    /// If a nested launch changes these, the above may be wrong.
    ByteRanges assumed;
  };
  using PinHandle = std::list<Pin>::iterator;
  /// Makes the host current for a launch.
  PinHandle pin(const std::vector<AccessRange> &accesses, ByteRanges assumed,
                SideChoice side_choice);
  PinHandle pin_everything();
  void unpin(PinHandle pin);

private:
  using Uses = std::vector<std::pair<TrackedArray *, ArrayUse>>;
  struct Handle {
    std::uintptr_t end;
    bool is_constant;
    std::uint64_t number;
  };
  using Handles = std::multimap<std::uintptr_t, Handle>;
  struct Loss {
    ByteRange bytes;
    std::thread::id thread;
  };

  /// In the order of their addresses.
  Uses uses(const std::vector<AccessRange> &accesses);
  void erase(Handles::iterator handle);
  void rebuild(ByteRange bytes);
  void sync_all_to_host();
  void widen_pins_that_assume(const std::vector<AccessRange> &accesses);
  bool is_pinned(const TrackedArray &array, const ArrayUse &use) const;
  void update_flags();
  /// Without the arrays of the heap.
  Uses declared_uses(const std::vector<AccessRange> &accesses);

  // heap_arrays.cpp
  void adopt_blocks(const std::vector<AccessRange> &accesses);
  void erase_heap_array(TrackedArray &array);
  /// Returns whether its pages are ordinary memory again.
  bool release_heap_array(ByteRange block);
  bool start_serving_faults();
  void serve(const heap::Fault &fault);
  void prepare_to_fork();
  void continue_in_child();
  void fetch_before_exit();
  bool evict(int device);
  void note_launch_of(const Uses &used);
  std::optional<DeviceAllocation>
  make_copy(TrackedArray &array, const Device &device, std::size_t alignment);
  /// Adds to `persistent`, and returns what the device needs of that.
  ByteRanges place_heap_array(TrackedArray &array, const ArrayUse &bytes,
                              const Device &device, const LaunchData &data,
                              SideChoice side_choice,
                              std::vector<DeviceAllocation> &persistent);

  ResidencyMutex mutex;
  Handles handles;
  std::unordered_map<std::uint64_t, Handles::iterator> by_number;
  /// By the number of the handle that was dropped.
  std::map<std::uint64_t, Loss> losses;
  RangeMap<TrackedArray> arrays;
  /// The Resident arrays that can change and have a copy on a device.
  std::set<TrackedArray *> copied;
  /// To be made current on the host before code that nobody analysed runs: the
  /// arrays that were wanted on a device or discarded since such code last ran.
  std::set<TrackedArray *> needs_host_sync;
  std::set<std::pair<std::uint64_t, TrackedArray *>> by_last_use;
  std::uint64_t launch_count = 0;
  /// Zero between launches.
  std::uint64_t current_launch = 0;
  std::size_t guarded_count = 0;
  /// Nothing until the first guard is wanted.
  std::optional<bool> serves_faults;
  std::list<Pin> pins;
  TransferModel costs;
  /// When some launch could last have changed any array.
  std::uint64_t version_of_all = 0;
  std::uint64_t last_number = 0;
  std::atomic<bool> has_losses{false};
  std::atomic<std::size_t> array_count{0};
  std::atomic<std::size_t> copy_count{0};
};

Residency &residency();

/// Has portability libraries start to report their loops, once an array can
/// leave the host.
void prepare_libraries_for_residents();

} // namespace apollo::runtime
