// The application's large blocks, under APOLLO_RESIDENCY=auto. Each has pages
// of its own, and all lie in one range of addresses, so that a comparison tells
// whose a pointer is. Everything here is thread-safe.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace apollo::runtime::heap {

/// A smaller block would waste most of its page.
inline constexpr std::size_t smallest_block = 2048;
inline constexpr std::size_t capacity = std::size_t{1} << 40U;

/// Zero until `reserve` has succeeded.
inline std::atomic<std::uintptr_t> first_address{0};
inline std::size_t page_size = 0;

inline bool is_in_use() {
  return first_address.load(std::memory_order_acquire) != 0;
}
inline bool contains(const void *pointer) {
  const std::uintptr_t first = first_address.load(std::memory_order_acquire);
  return first != 0 &&
         reinterpret_cast<std::uintptr_t>(pointer) - first < capacity;
}
/// The pages that have been handed out so far, whether or not they are free.
ByteRange used_pages();
/// Whether it lies around those, where no access is allowed.
bool is_only_reserved(std::uintptr_t address);

/// The pages that hold any of the bytes.
ByteRange pages_of(ByteRange bytes);
ByteRanges pages_of(const ByteRanges &bytes);

bool reserve();

enum class Fill : bool { any, zeros };
/// Null if the C library is to allocate it.
void *allocate(std::size_t size, std::size_t alignment, Fill fill);
void release(void *pointer);
std::size_t usable_size(const void *pointer);
/// Whether the block could be given that size where it is.
bool resize(void *pointer, std::size_t size);

/// The pages of each block that overlaps `bytes`.
std::vector<ByteRange> blocks_in(ByteRange bytes);
/// The same, and `before_release` will be called for those blocks.
std::vector<ByteRange> claim_blocks_in(ByteRange bytes);
/// Returns whether the pages may be used again.
inline bool (*before_release)(ByteRange pages) = nullptr;

void note_device_use();
/// Meanwhile a freed block loses its contents. That is slower, but shows
/// whether the host has touched the next block there.
bool was_on_device_lately();

/// Remembers pages until their block is freed.
void mark_kept(ByteRange pages);
ByteRanges kept_among(ByteRange pages);

} // namespace apollo::runtime::heap
