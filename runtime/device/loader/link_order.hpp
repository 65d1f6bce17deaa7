// Finds the calls that reach libomptarget without passing our wrappers, as they
// do if the loader meets that library before this one.
#pragma once

namespace apollo::runtime {

/// If so, no call passes them by, and the others need not be asked.
bool wrappers_come_first();

/// Throws NoDevice if the image of the kernel at `code` was registered unseen.
/// Nothing would then keep a failure of the device from ending the program.
void require_seen_image(const void *code);

/// Ends the program if some part of it maps or allocates device data unseen. No
/// launch could then tell where its data is.
void require_seen_mappings();

} // namespace apollo::runtime
