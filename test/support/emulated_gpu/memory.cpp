#include "memory.hpp"

#include "machine.hpp"

#include <cstdlib>
#include <cstring>
#include <map>

namespace emulated_gpu {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t heap_size = std::size_t{8} << 20U;

auto &regions = *new std::map<std::uintptr_t, Region>;
auto &in_use = *new std::map<std::pair<Space, int>, std::size_t>;

} // namespace

void *allocate(Space space, int gpu, std::size_t size) {
  const std::size_t limit = space == Space::heap ? heap_size : machine().memory;
  if (space != Space::pinned && size > limit - bytes_in_use(space, gpu))
    return nullptr;
  void *memory = nullptr;
  if (posix_memalign(&memory, alignment, size) != 0)
    return nullptr;
  if (machine().link_bytes_per_second == 0)
    std::memset(memory, 0xA5, size);
  add_region({reinterpret_cast<std::uintptr_t>(memory), size, space, gpu});
  in_use[{space, gpu}] += size;
  return memory;
}

bool release(Space space, void *memory) {
  const auto found = regions.find(reinterpret_cast<std::uintptr_t>(memory));
  if (found == regions.end() || found->second.space != space)
    return false;
  in_use[{space, found->second.gpu}] -= found->second.size;
  regions.erase(found);
  std::free(memory);
  return true;
}

std::size_t bytes_in_use(Space space, int gpu) { return in_use[{space, gpu}]; }

void add_region(const Region &region) { regions[region.begin] = region; }

const Region *region_around(const void *address, std::size_t size) {
  auto after = regions.upper_bound(reinterpret_cast<std::uintptr_t>(address));
  if (after == regions.begin())
    return nullptr;
  const Region &region = (--after)->second;
  return region.holds(address, size) ? &region : nullptr;
}

} // namespace emulated_gpu
