#include "data/residency/residency.hpp"

#include "data/residency/watched_allocations.hpp"
#include "device/loader/libomptarget.hpp"
#include "heap/heap.hpp"
#include "support/containers.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/watch.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

[[noreturn]] void fail_with_values_freed(ByteRange bytes) {
  fail("an array of " + std::to_string(bytes.size()) +
       " bytes was reallocated or freed under its Resident, while a device had "
       "its current values; call to_host() or discard() first, or end the "
       "Resident");
}

} // namespace

Residency::Lock Residency::lock() { return Lock(mutex); }

Residency::Uses Residency::uses(const std::vector<AccessRange> &accesses) {
  std::vector<std::pair<TrackedArray *, const AccessRange *>> met;
  met.reserve(accesses.size());
  for (const AccessRange &access : accesses)
    for (auto &[begin, array] : overlapping(arrays, access.bytes))
      met.emplace_back(&array, &access);
  std::sort(met.begin(), met.end(), [](const auto &one, const auto &other) {
    return one.first->bytes.begin < other.first->bytes.begin;
  });

  Uses found;
  found.reserve(met.size());
  for (const auto &[array, access] : met) {
    if (found.empty() || found.back().first != array)
      found.emplace_back(array, ArrayUse{});
    const ByteRange part = intersect(access->bytes, array->bytes);
    if (access->use != Use::fill)
      found.back().second.needed.add(part);
    if (access->use != Use::read)
      found.back().second.written.add(part);
  }
  return found;
}

Residency::Uses
Residency::declared_uses(const std::vector<AccessRange> &accesses) {
  Uses found = uses(accesses);
  found.erase(
      std::remove_if(found.begin(), found.end(),
                     [](const auto &one) { return one.first->is_in_heap(); }),
      found.end());
  return found;
}

std::uint64_t Residency::add(ByteRange bytes, bool is_constant) {
  const auto held = lock();
  forget_heap_arrays_in(bytes);
  const Handle handle{bytes.end, is_constant, ++last_number};
  by_number.emplace(handle.number, handles.emplace(bytes.begin, handle));
  if (!is_constant)
    watch_allocation_at(bytes.begin);
  rebuild(bytes);
  return handle.number;
}

void Residency::remove(std::uint64_t number, detail::Ending how) {
  const auto held = lock();
  if (const auto found = by_number.find(number); found != by_number.end())
    return erase(found->second);
  const auto loss = losses.extract(number);
  if (loss && how == detail::Ending::destroyed)
    fail_with_values_freed(loss.mapped().bytes);
  update_flags();
}

bool Residency::has_handle(std::uint64_t number) {
  const auto held = lock();
  return by_number.count(number) != 0;
}

void Residency::erase(Handles::iterator handle) {
  const ByteRange bytes{handle->first, handle->second.end};
  if (!handle->second.is_constant)
    unwatch_allocation_at(bytes.begin);
  by_number.erase(handle->second.number);
  handles.erase(handle);
  rebuild(bytes);
}

void Residency::release(ByteRange block) {
  const auto held = lock();
  const auto first = handles.lower_bound(block.begin);
  const auto last = handles.lower_bound(block.end);
  for (auto at = first; at != last; ++at) {
    const ByteRange bytes{at->first, at->second.end};
    for (auto &[begin, array] : overlapping(arrays, bytes)) {
      if (array.stale_on(Side::host).overlaps(bytes))
        losses[at->second.number] = {bytes, std::this_thread::get_id()};
      array.discard(ByteRanges(bytes));
    }
  }
  for (auto at = first; at != last;)
    erase(at++);
}

void Residency::require_nothing_lost() {
  if (!has_losses)
    return;
  const auto held = lock();
  for (const auto &[number, loss] : losses)
    if (loss.thread == std::this_thread::get_id())
      fail_with_values_freed(loss.bytes);
}

/// Hands the arrays that overlap `bytes` back to the host, and forms them anew.
void Residency::rebuild(ByteRange bytes) {
  ByteRange affected = bytes;
  const auto [first, above] = overlapping(arrays, bytes);
  for (auto at = first; at != above; at = arrays.erase(at)) {
    TrackedArray &array = at->second;
    affected = hull(affected, array.bytes);
    array.refresh(Side::host, ByteRanges(array.bytes));
    copied.erase(&array);
    needs_host_sync.erase(&array);
  }

  const auto last = handles.end();
  for (auto at = handles.lower_bound(affected.begin);
       at != last && at->first < affected.end;) {
    ByteRange joined{at->first, at->second.end};
    bool is_constant = true;
    for (; at != last && at->first < joined.end; ++at) {
      joined.end = std::max(joined.end, at->second.end);
      is_constant &= at->second.is_constant;
    }
    arrays.try_emplace(above, joined.begin, joined,
                       is_constant ? ArrayKind::constant : ArrayKind::resident,
                       costs);
  }
  update_flags();
}

void Residency::update_flags() {
  array_count = arrays.size();
  copy_count = copied.size() + guarded_count;
  has_losses = !losses.empty();
  watch(detail::watch_residents,
        has_losses ||
            (watches_any_allocation() && (!copied.empty() || has_devices())));
}

void Residency::to_host(ByteRange bytes) {
  const auto held = lock();
  for (auto &[array, use] : declared_uses({{0, Use::read, bytes, true}})) {
    array->note_use(Side::host, use, SideChoice::forced);
    array->refresh(Side::host, use.needed);
  }
}

void Residency::host_changed(ByteRange bytes) {
  const auto held = lock();
  for (auto &[array, use] : declared_uses({{0, Use::fill, bytes, true}})) {
    if (array->observer)
      array->observer->before_host_changed(use.written);
    array->note_use(Side::host, use, SideChoice::forced);
    array->note_written(Side::host, use.written);
  }
}

void Residency::discard(ByteRange bytes) {
  // Without a device, nobody would report the writes that follow.
  if (!is_watching(detail::watch_residents))
    return;
  const auto held = lock();
  for (auto &[array, use] : declared_uses({{0, Use::fill, bytes, true}})) {
    // A running launch reported its writes when it began, and may write on.
    if (is_pinned(*array, use))
      continue;
    array->discard(use.written);
    needs_host_sync.insert(array);
  }
}

void Residency::refresh_host(ByteRange bytes) {
  if (!has_changing_copies())
    return;
  const auto held = lock();
  for (auto &[begin, array] : overlapping(arrays, bytes))
    array.refresh(Side::host, ByteRanges(bytes));
}

ByteRange Residency::refresh_around(ByteRange bytes) {
  if (!has_changing_copies())
    return {0, UINTPTR_MAX};
  const auto held = lock();
  const auto met = overlapping(arrays, bytes);
  for (auto &[begin, array] : met)
    array.refresh(Side::host, ByteRanges(array.bytes));
  return {met.first != arrays.begin() ? std::prev(met.first)->second.bytes.end
                                      : 0,
          met.last != arrays.end() ? met.last->first : UINTPTR_MAX};
}

TrackedArray *Residency::array_around(ByteRange bytes) {
  const auto held = lock();
  for (auto &[begin, array] : overlapping(arrays, bytes))
    if (array.bytes.contains(bytes))
      return &array;
  return nullptr;
}

std::vector<TrackedArray *> Residency::arrays_in(ByteRange bytes) {
  std::vector<TrackedArray *> found;
  const auto held = lock();
  for (auto &[begin, array] : overlapping(arrays, bytes))
    found.push_back(&array);
  return found;
}

std::optional<std::uint64_t> Residency::version_of(ByteRange bytes) {
  const auto held = lock();
  const TrackedArray *array = array_around(bytes);
  if (array == nullptr)
    return std::nullopt;
  if (array->is_constant)
    return array->version;
  if (array->is_in_heap())
    return array->may_change_unseen(bytes) ? std::nullopt
                                           : std::optional(array->version);
  if (!is_watching(detail::watch_residents) ||
      is_pinned(*array, {ByteRanges(bytes), {}}))
    return std::nullopt;
  return std::max(array->version, version_of_all);
}

std::vector<TransferCost>
Residency::transfer_costs(const std::vector<AccessRange> &accesses) {
  adopt_blocks(accesses);
  std::vector<TransferCost> found;
  for (auto &[array, use] : uses(accesses)) {
    if (is_pinned(*array, use))
      continue;
    found.push_back(array->transfer_cost(use));
    // The launch will vote, so unanalysed host code must vote again too.
    if (array->has_copy() && !array->is_constant && !array->is_in_heap())
      needs_host_sync.insert(array);
  }
  return found;
}

bool Residency::is_pinned(const TrackedArray &array,
                          const ArrayUse &use) const {
  return !array.is_constant && !array.is_in_heap() &&
         any_of(pins, [&](const Pin &pin) {
           return pin.holds_everything || pin.written.overlaps(use.needed) ||
                  pin.written.overlaps(use.written) ||
                  pin.read.overlaps(use.written);
         });
}

std::vector<DeviceAllocation> Residency::allocate(const Device &device,
                                                  const LaunchData &data,
                                                  SideChoice side_choice) {
  widen_pins_that_assume(data.accesses);
  std::vector<DeviceAllocation> persistent;
  persistent.reserve(data.accesses.size());
  TrackedArray::Wanted on_device;
  adopt_blocks(data.accesses);
  Uses used = uses(data.accesses);
  note_launch_of(used);
  for (auto &[array, use] : used) {
    if (array->is_in_heap()) {
      on_device.emplace_back(array, place_heap_array(*array, use, device, data,
                                                     side_choice, persistent));
      continue;
    }
    const bool is_mapped =
        any_of(data.mapped, [bytes = array->bytes](auto &one) {
          return one.bytes.overlaps(bytes);
        });
    if (is_mapped || is_pinned(*array, use)) {
      array->refresh(Side::host, use.needed);
      continue;
    }
    persistent.push_back(array->allocate_on(device, data.alignment));
    if (!array->is_constant && copied.insert(array).second)
      update_flags();
    if (!array->is_constant)
      needs_host_sync.insert(array);
    if (array->observer)
      array->observer->before_device_use(*array->device_copy(), use);
    array->note_use(Side::device, use, side_choice);
    on_device.emplace_back(array, std::move(use.needed));
  }
  TrackedArray::refresh(Side::device, std::move(on_device));
  return persistent;
}

void Residency::note_written(const LaunchData &data,
                             const std::vector<DeviceAllocation> &persistent) {
  const ByteRanges on_device = union_of(persistent);
  for (const AccessRange &access : data.accesses) {
    if (access.use == Use::read)
      continue;
    for (auto &[begin, array] : overlapping(arrays, access.bytes)) {
      const ByteRange part = intersect(access.bytes, array.bytes);
      const ByteRanges written(array.is_in_heap() ? heap::pages_of(part)
                                                  : part);
      array.note_written(Side::device, written & on_device);
      array.note_written(Side::host, written - on_device);
    }
  }
}

Residency::PinHandle Residency::pin(const std::vector<AccessRange> &accesses,
                                    ByteRanges assumed,
                                    SideChoice side_choice) {
  const auto held = lock();
  widen_pins_that_assume(accesses);
  Pin pin;
  pin.assumed = std::move(assumed);
  const Uses used = declared_uses(accesses);
  TrackedArray::Wanted on_host;
  for (const auto &[array, use] : used) {
    array->note_use(Side::host, use, side_choice);
    if (array->stale_on(Side::host).overlaps(use.needed))
      on_host.emplace_back(array, use.needed);
  }
  TrackedArray::refresh(Side::host, std::move(on_host));
  for (const auto &[array, use] : used) {
    array->note_written(Side::host, use.written);
    pin.read.add(use.needed);
    pin.written.add(use.written);
  }
  return pins.insert(pins.end(), std::move(pin));
}

Residency::PinHandle Residency::pin_everything() {
  const auto held = lock();
  sync_all_to_host();
  // It may change what the launches around it assumed.
  for (Pin &pin : pins)
    pin.holds_everything |= !pin.assumed.empty();
  return pins.insert(pins.end(), Pin{true, {}, {}, {}});
}

void Residency::unpin(PinHandle pin) {
  const auto held = lock();
  pins.erase(pin);
}

void Residency::sync_all_to_host() {
  version_of_all = new_version();
  for (TrackedArray *array : std::exchange(needs_host_sync, {})) {
    const ArrayUse all{ByteRanges(array->bytes), ByteRanges(array->bytes)};
    if (array->has_copy())
      array->note_use(Side::host, all, SideChoice::forced);
    array->refresh(Side::host, all.needed);
    array->note_written(Side::host, all.written);
  }
}

void Residency::widen_pins_that_assume(
    const std::vector<AccessRange> &accesses) {
  for (Pin &pin : pins) {
    if (pin.holds_everything || !stores_to(accesses, pin.assumed))
      continue;
    pin.holds_everything = true;
    sync_all_to_host();
  }
}

Residency &residency() { return immortal<Residency>(); }

} // namespace apollo::runtime
