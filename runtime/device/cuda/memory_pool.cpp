#include "device/cuda/memory_pool.hpp"

#include <algorithm>

namespace apollo::runtime::cuda {
namespace {

constexpr std::size_t most_kept_bytes = std::size_t{1} << 30U;
constexpr std::size_t most_kept_buffers = 256;
/// Several ranks may share the GPU.
constexpr std::size_t kept_fraction = 16;
/// With less than this fraction free, nothing is kept.
constexpr std::size_t scarce_fraction = 8;
constexpr std::chrono::milliseconds time_between_checks{100};

/// By at most a quarter, so that a buffer also serves a slightly larger launch.
std::size_t round_up(std::size_t size) {
  std::size_t step = 256;
  while (step * 8 < size)
    step *= 2;
  return size < most_kept_bytes ? (size + step - 1) / step * step : size;
}

} // namespace

Status MemoryPool::allocate(Address *memory, std::size_t size) {
  const std::lock_guard lock(mutex);
  std::size_t rounded = round_up(size);
  auto best = kept.end();
  for (auto at = kept.begin(); at != kept.end(); ++at)
    if (at->size >= size && at->size / 2 <= rounded &&
        (best == kept.end() || at->size <= best->size))
      best = at;
  if (best != kept.end()) {
    *memory = best->memory;
    in_use.emplace(best->memory, best->size);
    kept_size -= best->size;
    kept.erase(best);
    return success;
  }

  Status status = driver.cuMemAlloc(memory, rounded);
  if (status == out_of_memory) {
    shrink_to(0);
    rounded = size;
    status = driver.cuMemAlloc(memory, rounded);
  }
  if (status == success)
    in_use.emplace(*memory, rounded);
  bound_holds_until = {};
  return status;
}

bool MemoryPool::release(Address memory) {
  const std::lock_guard lock(mutex);
  const auto buffer = in_use.extract(memory);
  if (buffer.empty())
    return false;
  update_bound();
  if (buffer.mapped() <= bound) {
    kept.push_back({memory, buffer.mapped()});
    kept_size += buffer.mapped();
  } else {
    driver.cuMemFree(memory);
  }
  shrink_to(bound);
  return true;
}

bool MemoryPool::owns(Address memory) {
  const std::lock_guard lock(mutex);
  return in_use.count(memory) != 0 ||
         std::any_of(kept.begin(), kept.end(),
                     [&](Buffer buffer) { return buffer.memory == memory; });
}

bool MemoryPool::trim() {
  const std::lock_guard lock(mutex);
  const bool has_any = !kept.empty();
  shrink_to(0);
  return has_any;
}

/// Other processes, and the application's CUDA code, allocate unseen.
void MemoryPool::update_bound() {
  const auto now = std::chrono::steady_clock::now();
  if (now < bound_holds_until)
    return;
  bound_holds_until = now + time_between_checks;
  std::size_t free = 0;
  std::size_t total = 0;
  if (driver.cuMemGetInfo(&free, &total) != success || total == 0)
    bound = most_kept_bytes;
  else if (free < total / scarce_fraction)
    bound = 0;
  else
    bound = std::min(most_kept_bytes, total / kept_fraction);
}

void MemoryPool::shrink_to(std::size_t size) {
  for (; kept_size > size || kept.size() > most_kept_buffers;
       kept.pop_front()) {
    driver.cuMemFree(kept.front().memory);
    kept_size -= kept.front().size;
  }
}

} // namespace apollo::runtime::cuda
