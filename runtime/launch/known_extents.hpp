// Bounds the accesses that have no closed form by the whole of their arrays.
#pragma once

#include "launch/launch_data.hpp"

#include <optional>

namespace apollo::runtime {

/// By the Resident array or the mapping that each origin points into. That may
/// be wrong: a view's origin can lie in another array, and a Resident can cover
/// a part of one. So the result needs a check. Nothing if some array is
/// neither.
std::optional<OpenExtents> guess_extents(const Description &description,
                                         const LaunchData &data);

/// The last resort: by the vector, span or global, or else as guessed.
std::optional<OpenExtents> known_extents(const Description &description,
                                         const LaunchData &data);

/// As guessed, with the arrays that are not known left out.
OpenExtents rough_extents(const Description &description,
                          const LaunchData &data);

} // namespace apollo::runtime
