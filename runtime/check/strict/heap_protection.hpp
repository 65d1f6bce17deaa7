// Closes the arena to kernels, and decides what a fault in it means.
//
// With memory protection keys it is closed to a kernel's own threads alone, and
// with no system call. Without them it is closed to the whole process while any
// kernel runs. In both cases host code that meets a closed page opens it.
#pragma once

#include <cstddef>

namespace apollo::strict {

/// The launch that a message names. Either may be null.
struct LaunchSite {
  const char *kernel;
  const void *region; ///< The return address of the target construct.
};

/// Reserves the arena, or ends the program. It must precede all other threads,
/// which the first allocation does.
void start_protection();
bool has_protection_key();
std::size_t smallest_watched_block();

/// Around a launch, on the thread that makes it.
void begin_kernel(LaunchSite &kernel);
void end_kernel();

/// The kernel that this thread is running, or null.
LaunchSite *current_kernel();
void set_current_kernel(LaunchSite *kernel);

/// For a thread that is about to end the program.
void open_everything();

} // namespace apollo::strict
