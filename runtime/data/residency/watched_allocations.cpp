#include "data/residency/watched_allocations.hpp"

#include "support/immortal.hpp"

#include <pthread.h>

#include <array>
#include <mutex>
#include <set>

namespace apollo::runtime {
namespace {

using Addresses = std::multiset<std::uintptr_t>;

constexpr std::uintptr_t granule = 1024;
/// Beyond this, taking the lock is cheaper than looking at each granule.
constexpr std::size_t largest_filtered_block = 64 * granule;

std::mutex watched_mutex;
/// Lets most blocks pass without the lock.
std::array<std::atomic<std::uint32_t>, 16384> count_by_granule{};

struct Watched {
  Watched() {
    const auto unlock = [] { watched_mutex.unlock(); };
    pthread_atfork([] { watched_mutex.lock(); }, unlock, unlock);
  }

  Addresses addresses;
};

std::atomic<std::uint32_t> &count_at(std::uintptr_t address) {
  return count_by_granule[address / granule % count_by_granule.size()];
}

bool may_be_watched(ByteRange block) {
  if (block.size() > largest_filtered_block)
    return watches_any_allocation();
  for (auto at = block.begin / granule * granule; at < block.end; at += granule)
    if (count_at(at) != 0)
      return true;
  return false;
}

} // namespace

void watch_forks() { immortal<Watched>(); }

void watch_allocation_at(std::uintptr_t address) {
  Addresses &all = immortal<Watched>().addresses;
  Addresses added{address};
  const std::lock_guard lock(watched_mutex);
  all.merge(added);
  ++count_at(address);
  ++watched_allocations;
}

void unwatch_allocation_at(std::uintptr_t address) {
  Addresses::node_type freed_after_lock;
  const std::lock_guard lock(watched_mutex);
  freed_after_lock = immortal<Watched>().addresses.extract(address);
  --count_at(address);
  --watched_allocations;
}

bool is_watched_allocation(ByteRange block) {
  if (!may_be_watched(block))
    return false;
  const Addresses &all = immortal<Watched>().addresses;
  const std::lock_guard lock(watched_mutex);
  const auto first = all.lower_bound(block.begin);
  return first != all.end() && *first < block.end;
}

} // namespace apollo::runtime
