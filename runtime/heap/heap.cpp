#include "heap/heap.hpp"

#include "footprint/range_map.hpp"
#include "footprint/range_tree.hpp"
#include "heap/free_pages.hpp"
#include "support/deferred_signals.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/scope_exit.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <mutex>

namespace apollo::runtime::heap {
namespace {

using Clock = std::chrono::steady_clock;

/// Inaccessible, so that no probe of other memory strays into the heap.
constexpr std::size_t margin = std::size_t{1} << 21U;
constexpr std::size_t growth = std::size_t{1} << 21U;
/// Freed blocks keep their memory, as the C library's do, within these limits.
constexpr std::size_t largest_retained_block = std::size_t{32} << 20U;
constexpr std::size_t most_retained_bytes = std::size_t{256} << 20U;
/// Threads that allocate small blocks at once are better off in the C library.
constexpr std::size_t smallest_worth_waiting = std::size_t{64} << 10U;
constexpr std::chrono::milliseconds lately{20};
constexpr std::size_t cache_line = 64;

struct Block {
  ByteRange bytes;
  std::uintptr_t pointer;
  bool is_claimed = false;
  bool is_ending = false;
};

struct Heap {
  UninterruptedMutex mutex;
  RangeMap<Block> blocks;
  FreePages free;
  /// The free pages that may hold something other than zeros.
  RangeTree retained;
  std::size_t retained_size = 0;
  RangeTree kept;
  std::size_t allocations = 0;
};

std::atomic<std::uintptr_t> top{0};
std::atomic<Clock::time_point> latest_device_use{};

Heap &the_heap() { return immortal<Heap>(); }

Block &block_at(Heap &heap, const void *pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const auto found = heap.blocks.find(address & -page_size);
  if (found == heap.blocks.end() || found->second.pointer != address)
    fail("the program frees or resizes memory that is not allocated");
  return found->second;
}

bool grow(Heap &heap, std::size_t size) {
  const auto kept_errno = preserve_errno();
  const ByteRange added{top, top + ((size + growth - 1) & -growth)};
  if (added.end > first_address + capacity ||
      mprotect(to_pointer(added.begin), added.size(), PROT_READ | PROT_WRITE) !=
          0)
    return false;
  heap.free.add(added);
  top = added.end;
  return true;
}

/// Returns those of the pages that may hold something.
ByteRanges take_contents(Heap &heap, ByteRange pages) {
  ByteRanges used = heap.retained & ByteRanges(pages);
  heap.retained.remove(used);
  heap.retained_size -= used.size();
  return used;
}

/// Locked pages cannot be given back.
void erase_contents(ByteRange pages) {
  if (madvise(to_pointer(pages.begin), pages.size(), MADV_DONTNEED) != 0)
    std::memset(to_pointer(pages.begin), 0, pages.size());
}

} // namespace

ByteRange used_pages() { return {first_address, top}; }

bool is_only_reserved(std::uintptr_t address) {
  return is_in_use() &&
         address - (first_address - margin) < capacity + (2 * margin) &&
         !used_pages().overlaps({address, address + 1});
}

ByteRange pages_of(ByteRange bytes) {
  return bytes.empty() ? ByteRange{}
                       : ByteRange{bytes.begin & -page_size,
                                   (bytes.end + page_size - 1) & -page_size};
}

ByteRanges pages_of(const ByteRanges &bytes) {
  ByteRanges pages;
  for (const ByteRange range : bytes)
    pages.add(pages_of(range));
  return pages;
}

bool reserve() {
  // The reservation would use up what the application needs.
  if (rlimit limit{};
      getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY)
    return false;
  void *start = mmap(nullptr, capacity + (2 * margin), PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return false;
  the_heap();
  const auto unlock = [] { the_heap().mutex.unlock(); };
  pthread_atfork([] { the_heap().mutex.lock(); }, unlock, unlock);
  page_size = getpagesize();
  top = reinterpret_cast<std::uintptr_t>(start) + margin;
  first_address = top.load();
  return true;
}

void *allocate(std::size_t size, std::size_t alignment, Fill fill) {
  if (size >= capacity || alignment >= capacity)
    return nullptr;
  Heap &heap = the_heap();
  std::unique_lock lock(heap.mutex, std::try_to_lock);
  if (!lock && size < smallest_worth_waiting)
    return nullptr;
  if (!lock)
    lock.lock();

  // Arrays that all began on a page would share their cache sets.
  const std::size_t spare =
      size < 16 * page_size ? -size % page_size : page_size - 1;
  const std::size_t line = ++heap.allocations * 7 % ((spare / cache_line) + 1);
  const std::size_t offset = (line * cache_line) & -alignment;
  const std::size_t length = pages_of({0, offset + size}).size();
  const std::size_t padding = alignment > page_size ? alignment : 0;
  auto found = heap.free.find(length + padding);
  if (!found && grow(heap, length + padding))
    found = heap.free.find(length + padding);
  if (!found)
    return nullptr;

  const std::uintptr_t begin = (*found + alignment - 1) & -alignment;
  const Block block{{begin, begin + length}, begin + offset};
  heap.free.remove(block.bytes);
  heap.blocks.emplace(begin, block);
  const ByteRanges used = take_contents(heap, block.bytes);
  lock.unlock();
  if (fill == Fill::zeros)
    for (const ByteRange part : used)
      std::memset(to_pointer(part.begin), 0, part.size());
  return to_pointer(block.pointer);
}

void release(void *pointer) {
  const auto kept_errno = preserve_errno();
  Heap &heap = the_heap();
  std::unique_lock lock(heap.mutex);
  Block &block = block_at(heap, pointer);
  const ByteRange pages = block.bytes;
  bool is_reusable = true;
  if (block.is_claimed) {
    block.is_ending = true;
    lock.unlock();
    is_reusable = before_release(pages);
    lock.lock();
  }
  heap.blocks.erase(pages.begin);
  heap.kept.remove(ByteRanges(pages));
  if (!is_reusable)
    return;

  heap.free.add(pages);
  if (pages.size() > largest_retained_block || was_on_device_lately())
    return erase_contents(pages);
  if (heap.retained_size + pages.size() > most_retained_bytes)
    for (const ByteRange old : take_contents(heap, used_pages()))
      erase_contents(old);
  heap.retained.add(pages);
  heap.retained_size += pages.size();
}

std::size_t usable_size(const void *pointer) {
  Heap &heap = the_heap();
  const std::lock_guard lock(heap.mutex);
  const Block &block = block_at(heap, pointer);
  return block.bytes.end - block.pointer;
}

bool resize(void *pointer, std::size_t size) {
  Heap &heap = the_heap();
  const std::lock_guard lock(heap.mutex);
  Block &block = block_at(heap, pointer);
  if (const std::size_t usable = block.bytes.end - block.pointer;
      size <= usable)
    return size > usable / 2;
  const ByteRange added{block.bytes.end,
                        pages_of(ByteRange::at(pointer, size)).end};
  if (block.is_claimed || size >= capacity)
    return false;
  // Or a buffer that grows in steps would be copied at each.
  if (!heap.free.contains(added) &&
      heap.blocks.rbegin()->second.pointer == block.pointer)
    grow(heap, added.size());
  if (!heap.free.contains(added))
    return false;
  heap.free.remove(added);
  take_contents(heap, added);
  block.bytes.end = added.end;
  return true;
}

namespace {

std::vector<ByteRange> find_blocks(ByteRange bytes, bool claims) {
  std::vector<ByteRange> found;
  if (!bytes.overlaps(used_pages()))
    return found;
  Heap &heap = the_heap();
  const std::lock_guard lock(heap.mutex);
  for (auto &[begin, block] : overlapping(heap.blocks, bytes))
    if (!block.is_ending) {
      block.is_claimed |= claims;
      found.push_back(block.bytes);
    }
  return found;
}

} // namespace

std::vector<ByteRange> blocks_in(ByteRange bytes) {
  return find_blocks(bytes, /*claims=*/false);
}

std::vector<ByteRange> claim_blocks_in(ByteRange bytes) {
  return find_blocks(bytes, /*claims=*/true);
}

void note_device_use() { latest_device_use = Clock::now(); }

bool was_on_device_lately() {
  const Clock::time_point latest = latest_device_use;
  return latest != Clock::time_point() && Clock::now() - latest < lately;
}

void mark_kept(ByteRange pages) {
  Heap &heap = the_heap();
  const std::lock_guard lock(heap.mutex);
  for (const auto &[begin, block] : overlapping(heap.blocks, pages))
    heap.kept.add(intersect(pages, block.bytes));
}

ByteRanges kept_among(ByteRange pages) {
  Heap &heap = the_heap();
  const std::lock_guard lock(heap.mutex);
  return heap.kept & ByteRanges(pages);
}

} // namespace apollo::runtime::heap
