// Closes the arena to kernels.
//
// With memory protection keys it is closed to a kernel's own threads alone, and
// with no system call. Without them it is closed to the whole process while any
// kernel runs. In both cases host code that meets a closed page opens it.
#pragma once

#include <cstddef>

namespace apollo::strict {

/// What a violation is blamed on. Either may be null.
struct Culprit {
  const char *kernel;
  const void *region; ///< The return address of the target construct.
};

/// Reserves the arena, or ends the program. It must precede all other threads,
/// which the first allocation does.
void start_guard();
bool has_protection_key();
std::size_t smallest_watched_block();

/// Around a launch, on the thread that makes it.
void begin_kernel(Culprit &kernel);
void end_kernel();

/// The kernel that this thread works for, or null.
Culprit *current_kernel();
void work_for(Culprit *kernel);

/// Opens the page around an address until the next launch.
void open_page(void *address);
/// For a thread that is about to end the program.
void open_everything();

} // namespace apollo::strict
