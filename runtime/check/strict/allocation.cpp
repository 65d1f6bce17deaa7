// Stands in for the allocation functions. The application's blocks go to the
// arena, and all others to the C library.
#include "check/strict/arena.hpp"
#include "check/strict/heap_protection.hpp"
#include "check/strict/violation.hpp"
#include "support/modules.hpp"
#include "support/scope_exit.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void *__libc_calloc(std::size_t, std::size_t);
void *__libc_realloc(void *, std::size_t);
void *__libc_memalign(std::size_t, std::size_t);
void __libc_free(void *);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace apollo::strict {
namespace {

constexpr std::size_t usual_alignment = alignof(std::max_align_t);

/// The caller of the operator new that is running on this thread.
thread_local const void *caller_of_new = nullptr;

bool is_power_of_two(std::size_t number) {
  return number != 0 && (number & (number - 1)) == 0;
}

void *allocate_watched(Request request) {
  start_protection();
  if (caller_of_new != nullptr)
    request.site = caller_of_new;
  // What a kernel allocates is the device's.
  if (request.size < smallest_watched_block() || current_kernel() != nullptr ||
      !is_power_of_two(request.alignment) ||
      runtime::is_system_code(request.site))
    return nullptr;
  return arena.allocate(request);
}

void *allocate_block(const Request &request) {
  if (void *block = allocate_watched(request))
    return block;
  return request.fill == Fill::zeros
             ? __libc_calloc(1, request.size)
             : __libc_memalign(request.alignment, request.size);
}

void *reallocate_block(void *old, const Request &request) {
  const bool was_watched = arena.contains(old);
  if (was_watched) {
    const HeapBlock block = arena.block_around(old);
    if (!block.is_live || block.begin != old)
      report_bad_free(old);
    if (arena.resize(old, request.size))
      return old;
  }
  void *moved =
      was_watched ? allocate_block(request) : allocate_watched(request);
  if (moved == nullptr)
    return was_watched ? nullptr : __libc_realloc(old, request.size);
  std::memcpy(moved, old, std::min(request.size, malloc_usable_size(old)));
  std::free(old);
  return moved;
}

/// Calls the operator that `Wrapper` hides, which in turn calls malloc. Without
/// this, every C++ block would seem to be the C++ library's.
template <class Function, Function *Wrapper, class... Arguments>
void *forward_new(const char *symbol, const void *caller,
                  Arguments... arguments) {
  static const auto next =
      reinterpret_cast<Function *>(dlsym(RTLD_NEXT, symbol));
  const runtime::ScopeExit undo(
      [outer = caller_of_new] { caller_of_new = outer; });
  // One form of the operator calls another.
  if (caller_of_new == nullptr)
    caller_of_new = caller;
  return next(arguments...);
}

[[gnu::constructor]] void prepare_for_forks() {
  const auto unlock = [] { arena.mutex.unlock(); };
  pthread_atfork([] { arena.mutex.lock(); }, unlock, unlock);
}

} // namespace
} // namespace apollo::strict

using namespace apollo::strict;

#define APOLLO_CALLER __builtin_return_address(0)
#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void *malloc(std::size_t size) noexcept {
  return allocate_block({size, usual_alignment, Fill::any, APOLLO_CALLER});
}

void *calloc(std::size_t count, std::size_t each) noexcept {
  std::size_t size = 0;
  if (__builtin_mul_overflow(count, each, &size))
    return __libc_calloc(count, each);
  return allocate_block({size, usual_alignment, Fill::zeros, APOLLO_CALLER});
}

void *realloc(void *old, std::size_t size) noexcept {
  const Request request{size, usual_alignment, Fill::any, APOLLO_CALLER};
  if (old == nullptr)
    return allocate_block(request);
  if (size != 0)
    return reallocate_block(old, request);
  free(old);
  return nullptr;
}

void *memalign(std::size_t alignment, std::size_t size) noexcept {
  return allocate_block({size, alignment, Fill::any, APOLLO_CALLER});
}

void *aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocate_block({size, alignment, Fill::any, APOLLO_CALLER});
}

int posix_memalign(void **result, std::size_t alignment,
                   std::size_t size) noexcept {
  if (!is_power_of_two(alignment) || alignment < sizeof(void *))
    return EINVAL;
  void *block = allocate_block({size, alignment, Fill::any, APOLLO_CALLER});
  if (block == nullptr)
    return ENOMEM;
  *result = block;
  return 0;
}

void free(void *block) noexcept {
  if (!arena.contains(block))
    __libc_free(block);
  else if (!arena.release(block))
    report_bad_free(block);
}

std::size_t malloc_usable_size(void *block) noexcept {
  if (arena.contains(block))
    return arena.block_around(block).size;
  static const auto next =
      reinterpret_cast<std::size_t (*)(void *)>(dlsym(RTLD_NEXT, __func__));
  return next(block);
}

} // extern "C"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define APOLLO_WRAP_NEW(name, symbol)                                          \
  void *name(std::size_t size) {                                               \
    return forward_new<void *(std::size_t), name>(symbol, APOLLO_CALLER,       \
                                                  size);                       \
  }                                                                            \
  void *name(std::size_t size, std::align_val_t alignment) {                   \
    return forward_new<void *(std::size_t, std::align_val_t), name>(           \
        symbol "St11align_val_t", APOLLO_CALLER, size, alignment);             \
  }                                                                            \
  void *name(std::size_t size, const std::nothrow_t &tag) noexcept {           \
    return forward_new<void *(std::size_t, const std::nothrow_t &), name>(     \
        symbol "RKSt9nothrow_t", APOLLO_CALLER, size, tag);                    \
  }                                                                            \
  void *name(std::size_t size, std::align_val_t alignment,                     \
             const std::nothrow_t &tag) noexcept {                             \
    return forward_new<                                                        \
        void *(std::size_t, std::align_val_t, const std::nothrow_t &), name>(  \
        symbol "St11align_val_tRKSt9nothrow_t", APOLLO_CALLER, size,           \
        alignment, tag);                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)
APOLLO_WRAP_NEW(operator new, "_Znwm")
APOLLO_WRAP_NEW(operator new[], "_Znam")
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
