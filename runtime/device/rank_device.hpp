// Spreads the ranks on a node over its devices.
//
// Only Apollo's kernels move. OpenMP's default device is left alone, because an
// application that has never set it may rely on its being device 0.
#pragma once

namespace apollo::runtime {

/// For a launch that touches no data of the application's on a device. It is
/// the default device if the user has chosen that, or has ever had data on any.
int device_of_rank();

} // namespace apollo::runtime
