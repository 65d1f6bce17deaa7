// Decides what a fault in the closed arena means.
#pragma once

namespace apollo::strict {

/// Puts the handler in front of any that the application or its MPI library has
/// installed since the last call. Not thread-safe.
void catch_faults();

} // namespace apollo::strict
