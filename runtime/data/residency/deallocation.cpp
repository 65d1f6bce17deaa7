// Stands between the application and its allocator, so that no Resident
// outlives its array. It would write to freed memory, and pass for the next
// array there.
#include "data/residency/residency.hpp"
#include "data/residency/watched_allocations.hpp"
#include "device/loader/loaded_objects.hpp"

#include <apollo/detail/interface.hpp>

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace apollo::runtime {
namespace {

/// The definition that ours hides.
template <class Function> class NextDefinition {
public:
  constexpr explicit NextDefinition(const char *symbol) : symbol(symbol) {}

  Function *get() {
    Function *known = function.load(std::memory_order_relaxed);
    if (known == nullptr)
      function = known = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, symbol));
    return known;
  }
  bool is_known() const {
    return function.load(std::memory_order_relaxed) != nullptr;
  }

  /// The usual case is two loads and a jump: some programs free a block for
  /// each launch.
  template <auto WithChecks, class... Arguments>
  void call(Arguments... arguments) const {
    Function *known = function.load(std::memory_order_relaxed);
    if (known != nullptr && !watches_any_allocation())
      return known(arguments...);
    WithChecks(arguments...);
  }

private:
  const char *symbol;
  std::atomic<Function *> function{nullptr};
};

NextDefinition<void(void *) noexcept> next_free("free");
NextDefinition<void *(void *, std::size_t)> next_realloc("realloc");
NextDefinition<void(void *) noexcept> next_delete("_ZdlPv");
NextDefinition<void(void *, std::size_t) noexcept> next_sized_delete("_ZdlPvm");
NextDefinition<void(void *, std::size_t, std::align_val_t) noexcept>
    next_aligned_delete("_ZdlPvmSt11align_val_t");

std::atomic<bool> is_looking_for_free{false};
/// Null unless the allocator that frees a block can also tell its size.
std::size_t (*usable_size)(void *) = nullptr;

/// Later, a dlsym would erase the message that the application's dlerror wants.
[[gnu::constructor]] void find_allocator() {
  is_looking_for_free = true;
  next_free.get();
  next_realloc.get();
  next_delete.get();
  next_sized_delete.get();
  next_aligned_delete.get();
  void *measure = dlsym(RTLD_NEXT, "malloc_usable_size");
  if (object_around(measure) ==
      object_around(reinterpret_cast<void *>(next_free.get())))
    usable_size = reinterpret_cast<decltype(usable_size)>(measure);
}

/// Empty unless it holds a Resident array.
ByteRange watched_malloc_block(void *memory) {
  if (memory == nullptr || !watches_any_allocation())
    return {};
  const ByteRange block =
      ByteRange::at(memory, usable_size != nullptr ? usable_size(memory) : 1);
  return is_watched_allocation(block) ? block : ByteRange{};
}

[[gnu::noinline]] void checked_free(void *memory) noexcept {
  // dlsym may itself free a message, which is then left.
  if (!next_free.is_known() && is_looking_for_free.exchange(true))
    return;
  if (const ByteRange block = watched_malloc_block(memory); !block.empty())
    residency().release(block);
  next_free.get()(memory);
}

/// Of a block of unknown size, only the first byte is looked at.
ByteRange deleted_block(void *memory, std::size_t size = 1,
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
  Next.template call<checked_delete<Next, Rest...>>(memory, rest...);
}

} // namespace
} // namespace apollo::runtime

using namespace apollo::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,misc-new-delete-overloads)
extern "C" APOLLO_EXPORT void free(void *memory) noexcept {
  next_free.call<checked_free>(memory);
}

extern "C" APOLLO_EXPORT void *realloc(void *memory,
                                       std::size_t size) noexcept {
  if (const ByteRange block = watched_malloc_block(memory); !block.empty()) {
    residency().refresh_host(block);
    residency().release(block);
  }
  return next_realloc.get()(memory, size);
}

// An allocator that is preloaded hides the two above, but seldom these.
APOLLO_EXPORT void operator delete(void *memory) noexcept {
  delete_with<next_delete>(memory);
}

APOLLO_EXPORT void operator delete(void *memory, std::size_t size) noexcept {
  delete_with<next_sized_delete>(memory, size);
}

APOLLO_EXPORT void operator delete(void *memory, std::size_t size,
                                   std::align_val_t alignment) noexcept {
  delete_with<next_aligned_delete>(memory, size, alignment);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,misc-new-delete-overloads)
