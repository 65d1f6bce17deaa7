// The ways to find the bytes that a launch touches. The compiler gives most
// accesses a closed form. Those that depend on data are found by running an
// inspector, or are bounded by the whole of their arrays.
#pragma once

#include "data/launch_data.hpp"

#include <optional>

namespace apollo::runtime {

// closed_forms.cpp

/// Leaves out the accesses that have no closed form.
LaunchData evaluate_launch(const Description &description,
                           const Launch &launch);

/// Whether it is sure that what the launch writes through one pointer, and at
/// one index, it reaches through no other.
bool writes_are_disjoint(const Description &description, const Launch &launch);

// inspection.cpp

/// Runs the kernel's inspector on the host. Nothing if it has none, or if that
/// cannot be trusted here.
std::optional<IrregularExtents> inspect(const Description &description,
                                        const Launch &launch,
                                        const LaunchData &data);

// whole_arrays.cpp

/// By the Resident array or the mapping that each origin points into. That may
/// be wrong: a view's origin can lie in another array, and a Resident can cover
/// a part of one. So the result needs a check. Nothing if some array is
/// neither.
std::optional<IrregularExtents> guess_extents(const Description &description,
                                              const LaunchData &data);

/// The last resort, which needs no check: by the vector or the global. A span
/// would not do, as its `data()` may lead to ghost cells around it.
std::optional<IrregularExtents> known_extents(const Description &description,
                                              const LaunchData &data);

/// As guessed or known, with the other arrays left out.
IrregularExtents rough_extents(const Description &description,
                               const LaunchData &data);

} // namespace apollo::runtime
