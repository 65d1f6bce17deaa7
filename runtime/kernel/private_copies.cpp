// Keeps the private copies of detail/private_copies.hpp. No extent is known
// beforehand, so a thread has a few windows, each of which starts at an address
// that it meets and grows from there.
#include "kernel/atomic_merge.hpp"

#include <apollo/detail/private_copies.hpp>

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>

namespace apollo::runtime {
namespace {

using detail::CopiedRange;
using detail::PrivateCopies;
using detail::Summand;

/// A window can grow by this in either direction. Its pages are only made as it
/// does.
constexpr std::uint64_t window_reach = 1U << 20U;
constexpr std::size_t window_count = 8;
constexpr std::uint64_t least_growth = 256;
/// Looking at this many zeros takes less time than one atomic.
constexpr std::uint64_t bytes_for_each_trip = 32;
constexpr std::uint64_t bytes_for_any_loop = 4096;
/// So that a loop whose updates leap about soon makes them atomically.
constexpr std::uint64_t bytes_for_each_miss = 256;

struct CopyWindow {
  bool is_open() const { return high != low; }
  bool holds(std::uint64_t address) const { return address - low < high - low; }
  bool can_reach(std::uint64_t address) const {
    return address - (centre - window_reach) < 2 * window_reach;
  }
  CopiedRange range() const { return {low, high - low, shift()}; }
  std::uint64_t shift() const { return zeros + window_reach - centre; }

  /// The same window, grown to hold an address that it can reach.
  CopyWindow grown_to(std::uint64_t address) const {
    const std::uint64_t slack = std::max(least_growth, (high - low) / 4);
    CopyWindow grown = *this;
    if (address < low)
      grown.low = std::max((address - slack) / merged_line * merged_line,
                           centre - window_reach);
    else
      grown.high = std::min((address + slack) / merged_line * merged_line,
                            centre + window_reach);
    return grown;
  }

  void merge(std::uint64_t first, std::uint64_t end) const {
    merge_atomically(summand, std::max(first, low), std::min(end, high),
                     shift());
  }

  std::uint64_t zeros = 0; ///< Twice its reach.
  std::uint64_t centre = 0;
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  Summand summand{};
};

/// One thread's. A loop merges all before it calls anything, so nested loops
/// can share them.
thread_local std::array<CopyWindow, window_count> copy_windows;

constexpr std::uint64_t bytes_of_windows = window_count * 2 * window_reach;

bool map_windows() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void *memory) {
      munmap(memory, bytes_of_windows);
      copy_windows = {};
    });
    return made;
  }();
  void *memory = mmap(nullptr, bytes_of_windows, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return false;
  pthread_setspecific(key, memory);
  for (std::size_t i = 0; i < window_count; ++i)
    copy_windows[i].zeros =
        reinterpret_cast<std::uintptr_t>(memory) + (i * 2 * window_reach);
  return true;
}

void forget_ranges(PrivateCopies &copies) {
  std::fill(std::begin(copies.of_update), std::end(copies.of_update),
            CopiedRange{});
}

void close_window(CopyWindow &window) {
  window.merge(window.low, window.high);
  window.high = window.low;
}

/// A loop that moves through an array reuses its window, which stays in cache.
CopyWindow *window_to_open(PrivateCopies &copies, const CopiedRange &latest,
                           std::uint64_t address) {
  for (CopyWindow &window : copy_windows) {
    if (window.is_open() && window.shift() == latest.shift &&
        address + (window_reach / 8) - window.low <
            window.high - window.low + (window_reach / 4)) {
      close_window(window);
      forget_ranges(copies);
      return &window;
    }
  }
  for (CopyWindow &window : copy_windows)
    if (!window.is_open())
      return &window;
  return nullptr;
}

bool try_to_grow(CopyWindow &window, std::uint64_t address,
                 PrivateCopies &copies) {
  const CopyWindow grown = window.grown_to(address);
  const std::uint64_t more =
      (grown.high - grown.low) - (window.high - window.low);
  if (more > copies.budget)
    return false;
  copies.budget -= more;
  window = grown;
  CopiedRange &hull = copies.hull;
  const std::uint64_t high = std::max(hull.low + hull.size, window.high);
  hull.low = hull.size == 0 ? window.low : std::min(hull.low, window.low);
  hull.size = high - hull.low;
  return true;
}

/// Null if a copy of the address is not worth having.
CopyWindow *window_for(PrivateCopies &copies, const CopiedRange &latest,
                       std::uint64_t address, Summand summand) {
  if (copies.budget < bytes_for_each_miss)
    return nullptr;
  copies.budget -= bytes_for_each_miss;
  for (CopyWindow &window : copy_windows)
    if (window.summand == summand && window.holds(address))
      return &window;
  if (address < 2 * window_reach ||
      (copy_windows[0].zeros == 0 && !map_windows()))
    return nullptr;
  for (CopyWindow &window : copy_windows)
    if (window.is_open() && window.summand == summand &&
        window.can_reach(address) && try_to_grow(window, address, copies))
      return &window;
  CopyWindow *window = window_to_open(copies, latest, address);
  if (window == nullptr)
    return nullptr;
  const std::uint64_t centre = address / merged_line * merged_line;
  *window = {window->zeros, centre, centre, centre, summand};
  return try_to_grow(*window, address, copies) ? window : nullptr;
}

} // namespace
} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

void begin_private_copies(PrivateCopies &copies, std::uint64_t trips) noexcept {
  using namespace runtime;
  copies = {{}, {}, bytes_for_any_loop + (bytes_for_each_trip * trips)};
}

void merge_private_copies(PrivateCopies &copies) noexcept {
  if (copies.hull.size == 0)
    return;
  for (runtime::CopyWindow &window : runtime::copy_windows)
    runtime::close_window(window);
  runtime::forget_ranges(copies);
  copies.hull = {};
}

void apollo_add_privately(PrivateCopies &copies, std::uint32_t update,
                          void *address, std::uint32_t summand,
                          std::uint64_t term) noexcept {
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  const auto type = static_cast<Summand>(summand);
  if (const runtime::CopyWindow *window =
          runtime::window_for(copies, copies.of_update[update], place, type)) {
    copies.of_update[update] = window->range();
    runtime::add_plainly(type, place + window->shift(), term);
  } else {
    runtime::add_atomically(type, place, term);
  }
}

void apollo_merge_private_bytes(PrivateCopies &copies, const void *address,
                                std::uint64_t size) noexcept {
  if (address == nullptr)
    return merge_private_copies(copies);
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  constexpr std::uint64_t line = runtime::merged_line;
  for (const runtime::CopyWindow &window : runtime::copy_windows)
    window.merge(first / line * line, (first + size + line - 1) / line * line);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
