// Stands between the application and its allocator. No Resident may outlive its
// array: it would write to freed memory, and pass for the next array there. And
// under APOLLO_RESIDENCY=auto, large blocks come from the tracked heap.
#include "data/residency/residency.hpp"
#include "data/residency/watched_allocations.hpp"
#include "device/loader/loaded_objects.hpp"
#include "heap/heap.hpp"
#include "interpose/next_definition.hpp"
#include "support/modules.hpp"
#include "support/scope_exit.hpp"

#include <apollo/detail/interface.hpp>

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

namespace apollo::runtime {
namespace {

using heap::Fill;
using std::size_t;

constexpr size_t usual_alignment = alignof(std::max_align_t);

NextDefinition<void *(size_t) noexcept> next_malloc("malloc");
NextDefinition<void *(size_t, size_t) noexcept> next_calloc("calloc");
NextDefinition<void *(size_t, size_t) noexcept> next_memalign("memalign");
NextDefinition<void *(size_t, size_t) noexcept>
    next_aligned_alloc("aligned_alloc");
NextDefinition<int(void **, size_t, size_t) noexcept>
    next_posix_memalign("posix_memalign");
NextDefinition<size_t(void *) noexcept> next_usable_size("malloc_usable_size");
NextDefinition<int(void *, size_t, int) noexcept> next_madvise("madvise");
NextDefinition<void(void *) noexcept> next_free("free");
NextDefinition<void *(void *, size_t)> next_realloc("realloc");
NextDefinition<void(void *) noexcept> next_delete("_ZdlPv");
NextDefinition<void(void *, size_t) noexcept> next_sized_delete("_ZdlPvm");
NextDefinition<void(void *, size_t, std::align_val_t) noexcept>
    next_aligned_delete("_ZdlPvmSt11align_val_t");

/// Of `new`, or of `new[]`.
struct NextNew {
  NextDefinition<void *(size_t)> plain;
  NextDefinition<void *(size_t, std::align_val_t)> aligned;
  NextDefinition<void *(size_t, const std::nothrow_t *)> nothrow;
};
NextNew next_new{{"_Znwm"}, {"_ZnwmSt11align_val_t"}, {"_ZnwmRKSt9nothrow_t"}};
NextNew next_array_new{
    {"_Znam"}, {"_ZnamSt11align_val_t"}, {"_ZnamRKSt9nothrow_t"}};

std::atomic<bool> is_looking_for_free{false};
/// Whether the allocator that frees a block can also tell its size.
bool knows_sizes = false;

/// Later, a dlsym would erase the message that the application's dlerror wants.
[[gnu::constructor]] void find_allocator() {
  is_looking_for_free = true;
  next_free.get();
  next_madvise.get();
  next_malloc.get();
  next_calloc.get();
  next_memalign.get();
  next_aligned_alloc.get();
  next_posix_memalign.get();
  next_realloc.get();
  next_delete.get();
  next_sized_delete.get();
  next_aligned_delete.get();
  for (NextNew *next : {&next_new, &next_array_new}) {
    next->plain.get();
    next->aligned.get();
    next->nothrow.get();
  }
  knows_sizes =
      object_around(reinterpret_cast<void *>(next_usable_size.get())) ==
      object_around(reinterpret_cast<void *>(next_free.get()));
}

/// The usual case is a few loads and a jump: some programs free a block for
/// each launch.
template <auto &Next, auto WithChecks, class... Rest>
void free_with(void *memory, Rest... rest) noexcept {
  if (auto *known = Next.known();
      known != nullptr && !watches_any_allocation() && !heap::contains(memory))
    return known(memory, rest...);
  WithChecks(memory, rest...);
}

bool may_be_tracked(size_t size) {
  return size >= heap::smallest_block && heap::is_in_use();
}

/// Of the operator new that is running on this thread, which calls malloc.
thread_local const void *caller_of_new = nullptr;

/// Null if the next allocator is to. The runtime could not use its own blocks
/// under a guard, and a stray pointer of a kernel's could raise one.
void *allocate_tracked(size_t size, size_t alignment, const void *caller,
                       Fill fill = Fill::any) {
  if (!may_be_tracked(size) || alignment < sizeof(void *) ||
      (alignment & (alignment - 1)) != 0 ||
      is_system_code(caller_of_new != nullptr ? caller_of_new : caller))
    return nullptr;
  return heap::allocate(size, std::max(alignment, usual_alignment), fill);
}

template <class Function, class... Rest>
[[gnu::noinline]] void *new_for(const void *caller, Function *next, size_t size,
                                Rest... rest) {
  const ScopeExit undo([outer = caller_of_new] { caller_of_new = outer; });
  // One form of the operator calls another.
  if (caller_of_new == nullptr)
    caller_of_new = caller;
  return next(size, rest...);
}

template <class Next, class... Rest>
void *new_with(Next &next, const void *caller, size_t size, Rest... rest) {
  return may_be_tracked(size) ? new_for(caller, next.get(), size, rest...)
                              : next.get()(size, rest...);
}

size_t size_of(void *memory) {
  return heap::contains(memory) ? heap::usable_size(memory)
                                : next_usable_size.get()(memory);
}

/// Empty unless it holds a Resident array.
ByteRange watched_malloc_block(void *memory) {
  if (memory == nullptr || !watches_any_allocation())
    return {};
  const ByteRange block =
      ByteRange::at(memory, knows_sizes ? size_of(memory) : 1);
  return is_watched_allocation(block) ? block : ByteRange{};
}

[[gnu::noinline]] void checked_free(void *memory) noexcept {
  // dlsym may itself free a message, which is then left.
  if (next_free.known() == nullptr && is_looking_for_free.exchange(true))
    return;
  if (const ByteRange block = watched_malloc_block(memory); !block.empty())
    residency().release(block);
  if (heap::contains(memory))
    heap::release(memory);
  else
    next_free.get()(memory);
}

void *reallocate(void *memory, size_t size, const void *caller) {
  const bool was_tracked = heap::contains(memory);
  if (was_tracked && heap::resize(memory, size))
    return memory;
  void *moved = allocate_tracked(size, usual_alignment, caller);
  if (moved == nullptr && !was_tracked)
    return next_realloc.get()(memory, size);
  if (moved == nullptr && size != 0) {
    moved = next_malloc.get()(size);
    if (moved == nullptr)
      return nullptr;
  }
  if (memory != nullptr && size != 0)
    std::memcpy(moved, memory, std::min(size, size_of(memory)));
  checked_free(memory);
  return moved;
}

/// Of a block of unknown size, only the first byte is looked at.
ByteRange deleted_block(void *memory, size_t size = 1,
                        std::align_val_t /*alignment*/ = {}) {
  return ByteRange::at(memory, size);
}

template <auto &Next, class... Rest>
[[gnu::noinline]] void checked_delete(void *memory, Rest... rest) noexcept {
  if (const ByteRange block = deleted_block(memory, rest...);
      watches_any_allocation() && is_watched_allocation(block))
    residency().release(block);
  Next.get()(memory, rest...);
}

template <auto &Next, class... Rest>
void delete_with(void *memory, Rest... rest) noexcept {
  free_with<Next, checked_delete<Next, Rest...>>(memory, rest...);
}

} // namespace
} // namespace apollo::runtime

using namespace apollo::runtime;

#define APOLLO_CALLER __builtin_return_address(0)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,misc-new-delete-overloads)
extern "C" APOLLO_EXPORT void free(void *memory) noexcept {
  free_with<next_free, checked_free>(memory);
}

extern "C" APOLLO_EXPORT void *realloc(void *memory, size_t size) noexcept {
  if (const ByteRange block = watched_malloc_block(memory); !block.empty()) {
    residency().refresh_host(block);
    residency().release(block);
  }
  return reallocate(memory, size, APOLLO_CALLER);
}

extern "C" APOLLO_EXPORT void *malloc(size_t size) noexcept {
  void *block = allocate_tracked(size, usual_alignment, APOLLO_CALLER);
  return block != nullptr ? block : next_malloc.get()(size);
}

extern "C" APOLLO_EXPORT void *calloc(size_t count, size_t each) noexcept {
  // An older dlsym calls it, and can do without.
  if (static std::atomic<bool> is_looking{false};
      next_calloc.known() == nullptr && is_looking.exchange(true))
    return nullptr;
  size_t size = 0;
  void *block =
      __builtin_mul_overflow(count, each, &size)
          ? nullptr
          : allocate_tracked(size, usual_alignment, APOLLO_CALLER, Fill::zeros);
  return block != nullptr ? block : next_calloc.get()(count, each);
}

extern "C" APOLLO_EXPORT void *memalign(size_t alignment,
                                        size_t size) noexcept {
  void *block = allocate_tracked(size, alignment, APOLLO_CALLER);
  return block != nullptr ? block : next_memalign.get()(alignment, size);
}

extern "C" APOLLO_EXPORT void *aligned_alloc(size_t alignment,
                                             size_t size) noexcept {
  void *block = allocate_tracked(size, alignment, APOLLO_CALLER);
  return block != nullptr ? block : next_aligned_alloc.get()(alignment, size);
}

extern "C" APOLLO_EXPORT int posix_memalign(void **result, size_t alignment,
                                            size_t size) noexcept {
  void *block = allocate_tracked(size, alignment, APOLLO_CALLER);
  if (block == nullptr)
    return next_posix_memalign.get()(result, alignment, size);
  *result = block;
  return 0;
}

extern "C" APOLLO_EXPORT size_t malloc_usable_size(void *memory) noexcept {
  return size_of(memory);
}

// A pool may give pages of its block back. They then read as zeros.
extern "C" APOLLO_EXPORT int madvise(void *start, size_t size,
                                     int advice) noexcept {
  constexpr int even_if_locked = 24;
  if ((advice == MADV_DONTNEED || advice == MADV_FREE ||
       advice == even_if_locked) &&
      heap::contains(start) && !is_system_code(APOLLO_CALLER)) {
    const auto held = residency().lock();
    const ByteRange pages = heap::pages_of(ByteRange::at(start, size));
    residency().forget_heap_arrays_in(pages);
    for (const ByteRange block : heap::blocks_in(pages))
      heap::mark_kept(block);
  }
  return next_madvise.get()(start, size, advice);
}

// These only tell malloc who is calling.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define APOLLO_WRAP_NEW(name, next)                                            \
  APOLLO_EXPORT void *name(size_t size) {                                      \
    return new_with(next.plain, APOLLO_CALLER, size);                          \
  }                                                                            \
  APOLLO_EXPORT void *name(size_t size, std::align_val_t alignment) {          \
    return new_with(next.aligned, APOLLO_CALLER, size, alignment);             \
  }                                                                            \
  APOLLO_EXPORT void *name(size_t size, const std::nothrow_t &tag) noexcept {  \
    return new_with(next.nothrow, APOLLO_CALLER, size, &tag);                  \
  }
// NOLINTEND(bugprone-macro-parentheses)
APOLLO_WRAP_NEW(operator new, next_new)
APOLLO_WRAP_NEW(operator new[], next_array_new)

// An allocator that is preloaded hides free and realloc, but seldom these.
APOLLO_EXPORT void operator delete(void *memory) noexcept {
  delete_with<next_delete>(memory);
}

APOLLO_EXPORT void operator delete(void *memory, size_t size) noexcept {
  delete_with<next_sized_delete>(memory, size);
}

APOLLO_EXPORT void operator delete(void *memory, size_t size,
                                   std::align_val_t alignment) noexcept {
  delete_with<next_aligned_delete>(memory, size, alignment);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,misc-new-delete-overloads)
