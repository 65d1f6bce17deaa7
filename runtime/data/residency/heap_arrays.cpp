// The members of Residency for APOLLO_RESIDENCY=auto. A block of the heap
// becomes an array when a launch may put it on a device, and gets a guard when
// one does. Host code then needs neither a pin nor an announcement: its faults
// do what `to_host` and `host_changed` would.
#include "data/residency/fetch_report.hpp"
#include "data/residency/residency.hpp"
#include "data/residency/watched_allocations.hpp"
#include "device/tracking.hpp"
#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "support/containers.hpp"
#include "support/messages.hpp"
#include "support/scope_exit.hpp"
#include "support/settings.hpp"
#include "support/watch.hpp"

#include <pthread.h>

#include <csignal>
#include <system_error>

namespace apollo::runtime {
namespace {

/// Whole pages change sides, so one that is partly written must be there first.
ArrayUse in_pages(const ArrayUse &use) {
  ArrayUse pages{use.needed, heap::pages_of(use.written)};
  pages.needed.add(pages.written - use.written);
  pages.needed = heap::pages_of(pages.needed);
  return pages;
}

ByteRanges all_of_use(const ArrayUse &use) {
  ByteRanges all = use.needed;
  all.add(use.written);
  return all;
}

/// An access that depends on data may seem to reach into its neighbours.
bool is_surely_used(ByteRange block, const LaunchData &data) {
  return any_of(data.accesses, [&](const AccessRange &access) {
    const std::uintptr_t origin = data.origins[access.array];
    return access.bytes.overlaps(block) &&
           (access.is_exact || block.contains(access.bytes) ||
            block.overlaps({origin, origin + 1}));
  });
}

} // namespace

void Residency::adopt_blocks(const std::vector<AccessRange> &accesses) {
  if (!heap::is_in_use())
    return;
  heap::before_release = [](ByteRange pages) {
    return residency().release_heap_array(pages);
  };
  for (const AccessRange &access : accesses) {
    if (!access.bytes.overlaps(heap::used_pages()) ||
        array_around(access.bytes) != nullptr)
      continue;
    for (const ByteRange block : heap::claim_blocks_in(access.bytes))
      if (overlapping(arrays, block).empty())
        arrays.try_emplace(block.begin, block, ArrayKind::heap, costs);
  }
  update_flags();
}

void Residency::erase_heap_array(TrackedArray &array) {
  guarded_count -= array.guard ? 1 : 0;
  by_last_use.erase({array.last_use, &array});
  arrays.erase(array.bytes.begin);
  update_flags();
}

bool Residency::release_heap_array(ByteRange block) {
  const auto held = lock();
  TrackedArray *array = array_around(block);
  if (array == nullptr || !array->is_in_heap())
    return true;
  const bool is_lifted = !array->guard || array->guard->lift();
  erase_heap_array(*array);
  return is_lifted;
}

void Residency::forget_heap_arrays_in(ByteRange bytes) {
  const auto held = lock();
  for (TrackedArray *array : arrays_in(bytes)) {
    if (!array->is_in_heap())
      continue;
    const ByteRanges all(array->bytes);
    array->fetch_stale_pages(all);
    // A guard that cannot be lifted must at least stop nobody.
    if (array->guard && !array->guard->lift())
      array->open_on_host({{}, all});
    erase_heap_array(*array);
  }
}

bool Residency::start_serving_faults() {
  if (serves_faults)
    return *serves_faults;
  serves_faults = false;
  if (!heap::prepare_guards()) {
    warn("APOLLO_RESIDENCY=auto copies arrays at each launch, because it "
         "cannot open userfaultfd or /proc");
    return false;
  }
  try {
    // It inherits the lock's mask, and so runs no handler of the application's.
    std::thread([this] {
      pthread_setname_np(pthread_self(), "apollo-faults");
      for (;;)
        serve(heap::next_fault());
    }).detach();
  } catch (const std::system_error &) {
    return false;
  }
  watch_forks();
  pthread_atfork([] { residency().prepare_to_fork(); },
                 [] { residency().mutex.unlock(); },
                 [] { residency().continue_in_child(); });
  // A GPU's driver may shut down before the exit handlers that came earlier.
  std::atexit([] { residency().fetch_before_exit(); });
  evict_array = [](int device) { return residency().evict(device); };
  return *(serves_faults = true);
}

void Residency::serve(const heap::Fault &fault) {
  std::size_t fetched = 0;
  {
    const auto held = lock();
    if (TrackedArray *array = array_around({fault.page, fault.page + 1});
        array != nullptr && array->guard)
      fetched = array->serve(fault);
    else
      heap::serve_without_guard(fault.page);
  }
  if (fetched != 0 && settings().report)
    note_fetch_by(fault.thread, fetched);
  heap::resume(fault.page);
}

/// Other fork handlers run while this holds the lock, so no guard may remain.
void Residency::prepare_to_fork() {
  mutex.lock();
  forget_heap_arrays_in(heap::used_pages());
}

void Residency::continue_in_child() {
  heap::forget_guards();
  serves_faults = false;
  mutex.unlock();
}

void Residency::fetch_before_exit() {
  const auto held = lock();
  for (auto &[begin, array] : arrays)
    if (array.has_copy() && array.is_in_heap() && array.is_known_to_host &&
        array.device_copy()->device().is_nvidia_gpu())
      array.fetch_stale_pages(ByteRanges(array.bytes));
}

bool Residency::evict(int device) {
  // The caller may hold a device's lock, which comes after this one.
  const std::unique_lock held(mutex, std::try_to_lock);
  if (!held)
    return false;
  for (auto at = by_last_use.begin();
       at != by_last_use.end() && at->first != current_launch; ++at)
    if (TrackedArray &array = *at->second;
        array.has_copy() && array.device_copy()->device().number() == device) {
      by_last_use.erase(at);
      array.leave_device();
      return true;
    }
  return false;
}

void Residency::end_launch() {
  if (std::exchange(current_launch, 0) == 0 || guarded_count == 0)
    return;
  // The kernels that have settled on the host are to think again.
  if (!heap::was_on_device_lately())
    close_routes();
  heap::note_device_use();
}

void Residency::note_launch_of(const Uses &used) {
  current_launch = ++launch_count;
  for (const auto &[array, use] : used)
    if (array->is_in_heap()) {
      auto entry = by_last_use.extract({array->last_use, array});
      array->last_use = current_launch;
      if (entry.empty()) {
        by_last_use.emplace(current_launch, array);
      } else {
        entry.value().first = current_launch;
        by_last_use.insert(by_last_use.end(), std::move(entry));
      }
    }
}

std::optional<DeviceAllocation> Residency::make_copy(TrackedArray &array,
                                                     const Device &device,
                                                     std::size_t alignment) {
  if (array.is_too_large)
    return std::nullopt;
  if (!array.guard) {
    const auto kept_errno = preserve_errno();
    if (!may_guard_pages() || !start_serving_faults() || !array.raise_guard())
      return std::nullopt;
    ++guarded_count;
    update_flags();
  }
  try {
    return array.allocate_on(device, alignment);
  } catch (const NoDevice &) {
    throw;
  } catch (const OffloadFailure &) {
    // The sections that a launch touches may still fit.
    array.is_too_large = true;
    return std::nullopt;
  }
}

ByteRanges
Residency::place_heap_array(TrackedArray &array, const ArrayUse &bytes,
                            const Device &device, const LaunchData &data,
                            SideChoice side_choice,
                            std::vector<DeviceAllocation> &persistent) {
  const ArrayUse use = in_pages(bytes);
  const ByteRanges whole(array.bytes);
  const auto find_free_to_move = [&] {
    ByteRanges pages = whole - heap::held_among(array.bytes);
    for (const Mapping &mapping : data.mapped)
      pages = pages - ByteRanges(heap::pages_of(mapping.bytes));
    return pages;
  };
  const bool was_guarded = array.guard != nullptr;
  ByteRanges free_to_move = find_free_to_move();
  const auto copy = free_to_move.overlaps(all_of_use(use)) &&
                            (was_guarded || is_surely_used(array.bytes, data))
                        ? make_copy(array, device, data.alignment)
                        : std::nullopt;
  if (!copy)
    free_to_move = {};
  else if (!was_guarded) // A hold that came before the guard did not wait.
    free_to_move = find_free_to_move();

  array.open_on_host({use.needed - free_to_move, use.written - free_to_move});
  if (!copy)
    return {};
  for (const ByteRange part : free_to_move)
    persistent.push_back({part, copy->address_of(part.begin), copy->presence});
  array.note_use(Side::device, use, side_choice);
  return use.needed & free_to_move;
}

} // namespace apollo::runtime
