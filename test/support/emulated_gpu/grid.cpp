#include "grid.hpp"

#include "machine.hpp"
#include "memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <tuple>
#include <utility>

// swapcontext makes a system call, which would take most of the time.
extern "C" void switch_stack(void **save, void *resume);
asm(R"(.text
.hidden switch_stack
switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi); mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret)");

namespace emulated_gpu {
namespace {

using std::uint32_t;

/// A GPU thread's limit, and a little, so that stacks use all sets of a cache.
constexpr std::size_t stack_size = (std::size_t{512} << 10U) + 4288;

enum class State : std::uint8_t {
  ready,
  at_block_barrier,
  at_warp_barrier,
  done
};

struct Fibre {
  void *stack_pointer;
  State state;
  uint32_t shuffled;
};

const Grid *grid;
std::array<Fibre, most_threads> fibres;
void *scheduler;
uint32_t block;
uint32_t thread;
bool has_trapped;
/// Spares most accesses the search of all regions.
std::array<Region, 64> recent_regions;

char *stack_of(uint32_t number) {
  static auto *const stacks = static_cast<char *>(
      mmap(nullptr, most_threads * stack_size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  return stacks + (number * stack_size);
}

void pause_as(State state) {
  fibres[thread].state = state;
  switch_stack(&fibres[thread].stack_pointer, scheduler);
}

void start_fibre() {
  std::apply(
      [](auto... arguments) {
        reinterpret_cast<void (*)(decltype(arguments)...)>(grid->kernel)(
            arguments...);
      },
      grid->arguments);
  pause_as(State::done);
}

/// Lets a group go on once all its living threads wait at such a barrier.
bool release_barrier(uint32_t first, uint32_t last, State barrier) {
  Fibre *const begin = &fibres[first];
  Fibre *const end = begin + (last - first);
  if (!std::all_of(begin, end, [&](const Fibre &fibre) {
        return fibre.state == barrier || fibre.state == State::done;
      }))
    return false;
  bool any = false;
  for (Fibre *fibre = begin; fibre != end; ++fibre)
    if (fibre->state == barrier) {
      fibre->state = State::ready;
      any = true;
    }
  return any;
}

void run_block() {
  const uint32_t threads = grid->threads;
  for (uint32_t t = 0; t < threads; ++t) {
    // Six registers to pop, then where to return.
    void **frame = reinterpret_cast<void **>(stack_of(t + 1)) - 8;
    frame[6] = reinterpret_cast<void *>(start_fibre);
    fibres[t] = {static_cast<void *>(frame), State::ready, 0};
  }
  for (bool is_running = true; is_running;) {
    for (thread = 0; thread < threads && !has_trapped; ++thread)
      if (fibres[thread].state == State::ready)
        switch_stack(&scheduler, fibres[thread].stack_pointer);
    if (has_trapped)
      return;
    is_running = release_barrier(0, threads, State::at_block_barrier);
    for (uint32_t first = 0; first < threads; first += warp_size)
      is_running |= release_barrier(first, std::min(first + warp_size, threads),
                                    State::at_warp_barrier);
  }
  for (uint32_t t = 0; t < threads; ++t)
    if (fibres[t].state != State::done)
      fail("block " + std::to_string(block) + " is deadlocked");
}

[[noreturn]] void fail_at(const void *address, const char *fault) {
  std::ostringstream text;
  text << "thread " << thread << " of block " << block << " touched " << address
       << ", which " << fault;
  fail(text.str());
}

void check_access(const void *address, std::size_t size) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const Region stack{reinterpret_cast<std::uintptr_t>(stack_of(thread)),
                     stack_size};
  Region &recent = recent_regions[(number >> 12U) % recent_regions.size()];
  if (size == 0 || stack.holds(address, size) || recent.holds(address, size))
    return;
  const Region *region = region_around(address, size);
  if (region != nullptr &&
      (region->gpu == grid->gpu || region->space == Space::pinned))
    recent = *region;
  else if (!machine().reaches_pageable_memory)
    fail_at(address, "is not in this GPU's memory");
}

/// The compiler takes the address to be aligned, which a GPU insists on.
void check_aligned_access(const void *address, std::size_t size) {
  if (reinterpret_cast<std::uintptr_t>(address) % std::min(size, 8UL) != 0)
    fail_at(address, "is misaligned");
  check_access(address, size);
}

} // namespace

bool run(const Grid &launched) {
  grid = &launched;
  has_trapped = false;
  recent_regions = {};
  for (block = 0; block < grid->blocks && !has_trapped; ++block)
    run_block();
  grid = nullptr;
  return !has_trapped;
}

// What retarget.py calls in place of the intrinsics for threads.

EXPORT uint32_t emulated_read_ptx_sreg_tid_x() { return thread; }
EXPORT uint32_t emulated_read_ptx_sreg_ntid_x() { return grid->threads; }
EXPORT uint32_t emulated_read_ptx_sreg_ctaid_x() { return block; }
EXPORT uint32_t emulated_read_ptx_sreg_nctaid_x() { return grid->blocks; }
EXPORT uint32_t emulated_read_ptx_sreg_laneid() { return thread % warp_size; }
EXPORT void emulated_barrier0() { pause_as(State::at_block_barrier); }
EXPORT void emulated_barrier_sync(uint32_t) { emulated_barrier0(); }
EXPORT void emulated_bar_warp_sync(uint32_t) {
  pause_as(State::at_warp_barrier);
}
EXPORT void emulated_membar_cta() {}
EXPORT void emulated_membar_gl() {}
EXPORT void emulated_membar_sys() {}

EXPORT void emulated_barrier_sync_cnt(uint32_t, uint32_t count) {
  if (count < grid->threads)
    fail("a barrier for part of a block, as in generic mode, is not emulated");
  emulated_barrier0();
}

EXPORT void emulated_trap() {
  has_trapped = true;
  pause_as(State::done);
}

EXPORT uint32_t emulated_atomic_load_inc_32_p0(uint32_t *counter,
                                               uint32_t limit) {
  check_aligned_access(counter, sizeof *counter);
  return std::exchange(*counter, *counter >= limit ? 0 : *counter + 1);
}

EXPORT uint32_t emulated_shfl_sync_down_i32(uint32_t, uint32_t value,
                                            uint32_t distance, uint32_t) {
  fibres[thread].shuffled = value;
  pause_as(State::at_warp_barrier);
  const bool has_source = (thread % warp_size) + distance < warp_size &&
                          thread + distance < grid->threads;
  const uint32_t result =
      has_source ? fibres[thread + distance].shuffled : value;
  pause_as(State::at_warp_barrier);
  return result;
}

// Memory, as a thread sees it.

EXPORT bool emulated_isspacep_shared(void *address) {
  const Region *region = region_around(address, 1);
  return region != nullptr && region->space == Space::module;
}

EXPORT void *emulated_malloc(std::size_t size) {
  ++counts.device_mallocs;
  return allocate(Space::heap, grid->gpu, size);
}

EXPORT void emulated_free(void *address) {
  recent_regions = {};
  if (address != nullptr && !release(Space::heap, address))
    fail_at(address, "is not from its heap");
}

#define CHECK_ACCESSES_OF(size)                                                \
  EXPORT void emulated_check_load##size(void *address) {                       \
    check_aligned_access(address, size);                                       \
  }                                                                            \
  EXPORT void emulated_check_store##size(void *address) {                      \
    check_aligned_access(address, size);                                       \
  }
CHECK_ACCESSES_OF(1)
CHECK_ACCESSES_OF(2)
CHECK_ACCESSES_OF(4)
CHECK_ACCESSES_OF(8)
CHECK_ACCESSES_OF(16)

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
EXPORT void emulated_check_loadN(void *address, std::size_t size) {
  check_access(address, size);
}
EXPORT void emulated_check_storeN(void *address, std::size_t size) {
  check_access(address, size);
}
EXPORT void __asan_handle_no_return() {}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

EXPORT void *emulated_check_memmove(void *to, const void *from,
                                    std::size_t size) {
  check_access(to, size);
  check_access(from, size);
  return std::memmove(to, from, size);
}

EXPORT void *emulated_check_memcpy(void *to, const void *from,
                                   std::size_t size) {
  return emulated_check_memmove(to, from, size);
}

EXPORT void *emulated_check_memset(void *to, int value, std::size_t size) {
  check_access(to, size);
  return std::memset(to, value, size);
}

} // namespace emulated_gpu
