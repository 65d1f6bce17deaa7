#pragma once

namespace apollo::mpi::detail {

/// Whether the program has code for a device. If so, an array may become
/// Resident there at any time, also while a call is in flight.
bool has_offloading();

} // namespace apollo::mpi::detail
