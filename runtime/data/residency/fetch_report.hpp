// What APOLLO_REPORT=1 says about APOLLO_RESIDENCY=auto: the bytes that were
// moved, and the host code that caused the most fetches.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <ostream>

namespace apollo::runtime {

/// The thread must still be stopped at its fault.
void note_fetch_by(pid_t thread, std::size_t bytes);

void print_traffic(std::ostream &out);

} // namespace apollo::runtime
