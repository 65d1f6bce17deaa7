// Decides whether APOLLO_RESIDENCY=auto can keep its promises in this process,
// and keeps the application's own use of a device apart from it.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <atomic>
#include <cstdint>

namespace apollo::runtime {

/// When the image of the object around `code` has been registered.
void consider_tracking(const void *code);
/// Before each device launch with a tracked heap, and outside any lock.
void consider_new_libraries();

/// Set once a call of MPI_Init has passed through the runtime.
inline std::atomic<bool> sees_mpi_calls{false};
/// False, with one warning, if other processes might reach its memory unseen.
bool may_guard_pages();

/// Before libomptarget copies a directive's sections, and allocates for them.
void prepare_for_own_maps(int device, std::int32_t count, void *const *pointers,
                          const std::int64_t *sizes);
/// Gives the device's memory of tracked arrays to the application.
void make_room_for(int device, std::size_t size);

} // namespace apollo::runtime
