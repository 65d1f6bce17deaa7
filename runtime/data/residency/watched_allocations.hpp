// Tells whether a block that is being freed holds a Resident array. Every
// thread asks, also those that a launch waits for while it holds the
// residency's lock. So this has a lock of its own, under which nothing is
// allocated or freed.
#pragma once

#include "footprint/byte_ranges.hpp"

namespace apollo::runtime {

/// Each takes the first byte of an array. They nest.
void watch_allocation_at(std::uintptr_t address);
void unwatch_allocation_at(std::uintptr_t address);

// These work before the runtime's constructors have run.
bool watches_any_allocation();
bool is_watched_allocation(ByteRange block);

} // namespace apollo::runtime
