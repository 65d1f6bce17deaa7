// Bounds the accesses that have no closed form by the whole of their arrays.
#pragma once

#include "data/launch_data.hpp"

#include <optional>

namespace apollo::runtime {

/// By the Resident array or the mapping that each origin points into. That may
/// be wrong: a view's origin can lie in another array, and a Resident can cover
/// a part of one. So the result needs a check. Nothing if some array is
/// neither.
std::optional<OpenExtents> guess_extents(const Description &description,
                                         const LaunchData &data);

/// The last resort, which needs no check: by the vector or the global. A span
/// would not do, as its `data()` may lead to ghost cells around it.
std::optional<OpenExtents> known_extents(const Description &description,
                                         const LaunchData &data);

/// As guessed or known, with the other arrays left out.
OpenExtents rough_extents(const Description &description,
                          const LaunchData &data);

} // namespace apollo::runtime
