// Keeps track of what memory is a GPU's, so that a kernel or a copy can touch
// no other.
#pragma once

#include <cstddef>
#include <cstdint>

namespace emulated_gpu {

enum class Space : std::uint8_t {
  allocated,
  heap,   ///< What a kernel has from malloc.
  module, ///< An image's constants, globals and shared memory.
  pinned, ///< The host's, which every GPU can reach.
};

struct Region {
  std::uintptr_t begin = 0;
  std::size_t size = 0;
  Space space = Space::allocated;
  int gpu = 0;

  bool holds(const void *address, std::size_t bytes) const {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(address) - begin;
    return offset < size && bytes <= size - offset;
  }
};

/// Null if the GPU is full. The bytes are garbage.
void *allocate(Space space, int gpu, std::size_t size);
/// False if `allocate` did not return it.
bool release(Space space, void *memory);
std::size_t bytes_in_use(Space space, int gpu);

void add_region(const Region &region);
/// Null unless one region holds all the bytes.
const Region *region_around(const void *address, std::size_t size);

} // namespace emulated_gpu
