// Keeps from libomptarget a kernel that its device's image lacks, on which it
// would crash or end the program.
#pragma once

#include <apollo/detail/atomic.hpp>

namespace apollo::runtime {

/// Set while this thread runs the target regions of one of Apollo's launches.
inline thread_local detail::Atomic<bool> *launch_failure = nullptr;

/// Whether to skip the target region that the host knows as `region`. Apollo's
/// launch has then failed. For a region of the application's own, whose data
/// may be on the device, it ends the program.
bool skips_missing_kernel(int device, const void *region);

} // namespace apollo::runtime
