#include "device/mappings.hpp"

#include "device/cuda/node.hpp"
#include "device/loader/libomptarget.hpp"
#include "device/loader/link_order.hpp"
#include "support/immortal.hpp"
#include "support/watch.hpp"

#include <omp.h>

#include <algorithm>

namespace apollo::runtime {
namespace {

bool is_present(int device, std::uintptr_t address) {
  const Libomptarget *api = libomptarget();
  return api != nullptr && api->is_device(device) &&
         api->omp_target_is_present(to_pointer(address), device) != 0;
}

/// The first address in `(from, to]` where `is_like_from` is false.
template <class Test>
std::uintptr_t boundary(std::uintptr_t from, std::uintptr_t to,
                        Test is_like_from) {
  while (to - from > 1) {
    const std::uintptr_t middle = from + ((to - from) / 2);
    (is_like_from(middle) ? from : to) = middle;
  }
  return to;
}

/// Finds the variables at the two ends of `bytes`.
std::vector<Mapping> ask_libomptarget(ByteRange bytes) {
  const int device = omp_get_default_device();
  const auto shift = [&](std::uintptr_t host) -> std::uintptr_t {
    if (!is_present(device, host))
      return 0;
    return reinterpret_cast<std::uintptr_t>(
               libomptarget()->omp_get_mapped_ptr(to_pointer(host), device)) -
           host;
  };
  const std::uintptr_t last = bytes.end - 1;
  const std::uintptr_t at_begin = shift(bytes.begin);
  const std::uintptr_t at_end = shift(last);
  if (at_begin == at_end)
    return std::vector<Mapping>(at_begin != 0 ? 1 : 0, {device, bytes});

  std::vector<Mapping> found;
  if (at_begin != 0)
    found.push_back(
        {device, {bytes.begin, boundary(bytes.begin, last, [&](auto host) {
                    return shift(host) == at_begin;
                  })}});
  if (at_end != 0)
    found.push_back(
        {device,
         {boundary(bytes.begin, last,
                   [&](auto host) { return shift(host) != at_end; }),
          bytes.end}});
  return found;
}

} // namespace

Mappings::Mappings() : sees_calls(wrappers_come_first()) {}

std::vector<Mapping> Mappings::find(ByteRange bytes) {
  if (bytes.empty() || !may_exist())
    return {};

  std::vector<Mapping> found;
  const std::lock_guard lock(mutex);
  for (auto &[listed_device, ranges] : by_device) {
    for (const auto &[begin, mapped] : overlapping(ranges, bytes)) {
      const int device = listed_device == every_device
                             ? omp_get_default_device()
                             : listed_device;
      // An `exit data nowait` takes effect after its call has returned.
      if (is_present(device, begin))
        found.push_back({device, mapped.bytes});
    }
  }
  for (auto &[device, ranges] : device_memory)
    for (const auto &[begin, range] : overlapping(ranges, bytes))
      found.push_back({device, range, true});
  find_cuda_memory(bytes, found);
  return found.empty() && !sees_calls ? ask_libomptarget(bytes) : found;
}

void Mappings::find_cuda_memory(ByteRange bytes, std::vector<Mapping> &found) {
  for (auto [at, last] = overlapping(cuda_memory, bytes); at != last;) {
    const auto now = cuda::allocation_around(at->first);
    if (now && now->bytes == at->second) {
      found.push_back({now->device, now->bytes, true, true});
      ++at;
    } else {
      at = cuda_memory.erase(at);
    }
  }
}

void Mappings::look_for_cuda_memory(std::uintptr_t address) {
  const auto allocation = cuda::allocation_around(address);
  if (!allocation)
    return;
  const ByteRange bytes = allocation->bytes;
  const std::lock_guard lock(mutex);
  for (auto &[device, ranges] : device_memory)
    if (!overlapping(ranges, bytes).empty())
      return; // It is OpenMP's.
  const auto freed = overlapping(cuda_memory, bytes);
  cuda_memory.erase(freed.first, freed.last);
  cuda_memory.emplace(bytes.begin, bytes);
  expect_cuda_memory();
  update_flags();
}

void Mappings::expect_cuda_memory() {
  if (!expects_cuda_memory.exchange(true))
    close_routes();
}

void Mappings::add(int device, ByteRange bytes) {
  if (bytes.empty() ||
      (device != every_device && !is_present(device, bytes.begin)))
    return;
  const std::lock_guard lock(mutex);
  // Ranges that overlap are parts of one mapping: libomptarget allows no other.
  MappedRanges &ranges = by_device[device];
  for (auto [at, last] = overlapping(ranges, bytes); at != last;
       at = forget(device, at))
    bytes = hull(bytes, at->second.bytes);
  MappedRange &added = ranges[bytes.begin] = {bytes};

  const auto copy = reinterpret_cast<std::uintptr_t>(
      device != every_device
          ? libomptarget()->omp_get_mapped_ptr(to_pointer(bytes.begin), device)
          : nullptr);
  RangeMap<ByteRange> &memory = device_memory[device];
  // An associated pointer's copy lies in memory that is listed already.
  if (copy != 0 && copy != bytes.begin &&
      overlapping(memory, {copy, copy + 1}).empty()) {
    memory[copy] = {copy, copy + bytes.size()};
    added.copy = copy;
  }
  update_flags();
}

Mappings::MappedRanges::iterator
Mappings::forget(int device, MappedRanges::iterator mapping) {
  if (mapping->second.copy != 0)
    device_memory[device].erase(mapping->second.copy);
  return by_device[device].erase(mapping);
}

void Mappings::add_device_memory(int device, ByteRange bytes) {
  const std::lock_guard lock(mutex);
  device_memory[device][bytes.begin] = bytes;
  update_flags();
}

void Mappings::remove_device_memory(int device, std::uintptr_t begin) {
  const std::lock_guard lock(mutex);
  device_memory[device].erase(begin);
  update_flags();
}

void Mappings::prune(ByteRange bytes) {
  bytes.end = std::max(bytes.end, bytes.begin + 1);
  const std::lock_guard lock(mutex);
  for (auto &[device, ranges] : by_device) {
    if (device == every_device)
      continue;
    for (auto [at, last] = overlapping(ranges, bytes); at != last;)
      at = is_present(device, at->first) ? std::next(at) : forget(device, at);
  }
  update_flags();
}

void Mappings::update_flags() {
  const auto has_ranges = [](const auto &lists) {
    return std::any_of(lists.begin(), lists.end(),
                       [](const auto &entry) { return !entry.second.empty(); });
  };
  const bool any = has_ranges(by_device) || has_ranges(device_memory) ||
                   !cuda_memory.empty();
  if (has_any.exchange(any) != any)
    close_routes();
}

Mappings &mappings() { return immortal<Mappings>(); }

} // namespace apollo::runtime
