// Keeps pages of the heap on the host for those who would not wait for a fault:
// the kernel, other processes, network cards and drivers. A launch copies held
// pages as it does ordinary memory.
//
// A hold is published, and then its pages are touched, which fetches them. That
// takes no lock and allocates nothing, so a signal handler may do it.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <cstddef>
#include <cstdint>

namespace apollo::runtime::heap {

enum class Intent : bool { read, write };
inline constexpr ByteRange everything{0, UINTPTR_MAX};

class Hold {
public:
  /// The bytes need not lie in the heap, or exist.
  Hold(ByteRange bytes, Intent intent);
  Hold(Hold &&other) noexcept;
  Hold &operator=(Hold &&) = delete;
  ~Hold();

private:
  static constexpr std::size_t none = SIZE_MAX;
  std::size_t slot = none;
};

/// Holds them until their block is freed. Not for a signal handler.
void keep_on_host(ByteRange bytes);
/// Holds the whole heap for good.
void keep_all_on_host();

// The rest is for the holder of the residency's lock.

/// A hold waits until the current change has ended, as that may not have seen
/// it.
void begin_change();
void end_change();

ByteRanges held_among(ByteRange pages);
/// The pages of some hold of that page. Empty if there is none.
ByteRange hold_around(std::uintptr_t page);
/// Whether touching the pages could fault. False if there is no room to note
/// that.
bool mark_guarded(ByteRange pages, bool is_guarded);
/// As a store would, but it changes nothing.
void touch_for_write(std::uintptr_t address);

} // namespace apollo::runtime::heap
