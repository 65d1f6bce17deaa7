// Ends all that a command has started. A process group is not enough: mpirun
// gives each rank a group or a session of its own.
#pragma once

namespace apollo::tune {

/// Sends SIGTERM, so that they can clean up, and SIGKILL after two seconds.
/// Returns once this process has no child, or only some that cannot be killed.
void end_descendants();

} // namespace apollo::tune
