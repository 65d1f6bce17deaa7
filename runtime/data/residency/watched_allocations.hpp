// Tells whether a block that is being freed holds a Resident array. Every
// thread asks, also those that a launch waits for while it holds the
// residency's lock. So this has a lock of its own, under which nothing is
// allocated or freed.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <atomic>

namespace apollo::runtime {

/// Each takes the first byte of an array. They nest.
void watch_allocation_at(std::uintptr_t address);
void unwatch_allocation_at(std::uintptr_t address);
/// A fork handler that frees memory must be registered after this, so that it
/// runs before that lock is taken.
void watch_forks();

// These work before the runtime's constructors have run.
inline std::atomic<std::size_t> watched_allocations{0};
inline bool watches_any_allocation() { return watched_allocations != 0; }
bool is_watched_allocation(ByteRange block);

} // namespace apollo::runtime
