#include "heap/holds.hpp"

#include "heap/heap.hpp"
#include "support/scope_exit.hpp"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <ctime>
#include <utility>

namespace apollo::runtime::heap {
namespace {

constexpr std::size_t slot_count = 16384;
constexpr unsigned page_number_bits = 32;

/// Each has the numbers of a hold's first page and of the page after its last.
std::array<std::atomic<std::uint64_t>, slot_count> slots{};
std::atomic<std::size_t> slots_ever_used{0};
/// Those that found no slot, or are for good.
std::atomic<std::size_t> holds_of_everything{0};
/// Odd during a change.
std::atomic<std::uint64_t> change_count{0};
/// A flag for each page.
std::atomic<std::atomic<bool> *> guarded{nullptr};

std::uint64_t number_of(std::uintptr_t address) {
  return (address - first_address) / page_size;
}

ByteRange pages_in(std::uint64_t slot) {
  const std::uintptr_t first = first_address;
  return {first + ((slot >> page_number_bits) * page_size),
          first + (static_cast<std::uint32_t>(slot) * page_size)};
}

bool is_guarded(std::uintptr_t address) {
  const std::atomic<bool> *flags = guarded;
  return flags != nullptr && flags[number_of(address)];
}

std::size_t publish(ByteRange pages) {
  const std::uint64_t value =
      (number_of(pages.begin) << page_number_bits) | number_of(pages.end);
  for (std::size_t i = 0; i < slot_count; ++i) {
    if (std::uint64_t free = 0;
        slots[i] != 0 || !slots[i].compare_exchange_strong(free, value))
      continue;
    for (std::size_t used = slots_ever_used;
         used <= i && !slots_ever_used.compare_exchange_weak(used, i + 1);) {
    }
    return i;
  }
  ++holds_of_everything;
  return slot_count;
}

void wait_for_current_change() {
  const auto kept_errno = preserve_errno();
  constexpr timespec pause{0, 10'000};
  for (const std::uint64_t seen = change_count;
       seen % 2 != 0 && change_count == seen;)
    nanosleep(&pause, nullptr);
}

void fetch(ByteRange bytes, Intent intent) {
  bytes = intersect(bytes, used_pages());
  bool has_waited = false;
  for (std::uintptr_t at = bytes.begin; at < bytes.end;
       at = (at & -page_size) + page_size) {
    if (!is_guarded(at))
      continue;
    if (!std::exchange(has_waited, true))
      wait_for_current_change();
    if (intent == Intent::write)
      touch_for_write(at);
    else
      static_cast<void>(*static_cast<volatile char *>(to_pointer(at)) + 0);
  }
}

template <class Visit> void for_each_hold(Visit visit) {
  for (std::size_t i = 0, used = slots_ever_used; i < used; ++i)
    if (const std::uint64_t slot = slots[i])
      visit(pages_in(slot));
}

} // namespace

Hold::Hold(ByteRange bytes, Intent intent) {
  if (!is_in_use())
    return;
  bytes = intersect(bytes, used_pages());
  if (bytes.empty())
    return;
  slot = publish(pages_of(bytes));
  fetch(bytes, intent);
}

Hold::Hold(Hold &&other) noexcept : slot(std::exchange(other.slot, none)) {}

Hold::~Hold() {
  if (slot == slot_count)
    --holds_of_everything;
  else if (slot != none)
    slots[slot] = 0;
}

void keep_on_host(ByteRange bytes) {
  if (!is_in_use() || !bytes.overlaps(used_pages()))
    return;
  const ByteRange pages = pages_of(intersect(bytes, used_pages()));
  if (kept_among(pages).size() == pages.size())
    return;
  const Hold meanwhile(bytes, Intent::write);
  mark_kept(pages);
}

void keep_all_on_host() {
  ++holds_of_everything;
  fetch(everything, Intent::write);
}

void begin_change() { ++change_count; }
void end_change() { ++change_count; }

ByteRanges held_among(ByteRange pages) {
  if (holds_of_everything != 0)
    return ByteRanges(pages);
  ByteRanges held;
  for_each_hold([&](ByteRange hold) { held.add(intersect(hold, pages)); });
  // Last, because a hold ends after its pages have been marked.
  held.add(kept_among(pages));
  return held;
}

ByteRange hold_around(std::uintptr_t page) {
  ByteRange shortest;
  for_each_hold([&](ByteRange hold) {
    if (hold.overlaps({page, page + 1}) &&
        (shortest.empty() || hold.size() < shortest.size()))
      shortest = hold;
  });
  return shortest;
}

bool mark_guarded(ByteRange pages, bool is_guarded) {
  if (guarded == nullptr) {
    void *flags = mmap(nullptr, capacity / page_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (flags == MAP_FAILED)
      return false;
    guarded = static_cast<std::atomic<bool> *>(flags);
  }
  std::atomic<bool> *flags = guarded;
  for (auto page = number_of(pages.begin); page < number_of(pages.end); ++page)
    flags[page].store(is_guarded, std::memory_order_relaxed);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return true;
}

void touch_for_write(std::uintptr_t address) {
  // A compiler may turn the addition of zero into a load.
  volatile char *byte = to_pointer(address);
  for (char value = 0;
       !__atomic_compare_exchange_n(byte, &value, value, /*weak=*/false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED);) {
  }
}

} // namespace apollo::runtime::heap
