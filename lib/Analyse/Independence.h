// Proves that no iteration touches what another writes, as far as each array
// goes by itself. A launch checks that the arrays lie apart.
//
//   y[2 * i] = y[2 * i + 1] + x[i - 1];   // Proven.
//   y[i / 4] += x[i];                     // Not, nor these:
//   y[i] += y[i - 1];
//   y[i] = x[index[i]];
#pragma once

#include "Access/Sites.h"

#include <optional>

namespace apollo {

/// Nothing if it is proven.
std::optional<Refusal> findDependence(const std::vector<Site> &Sites,
                                      bool AreAllKnown);

/// Whether an iteration may well read or overwrite what another writes, as in
/// the first two of those, in `count[bin[i]] += 1` or in `last[i / 4] = x[i]`.
/// Atomics do not count.
bool suggestsDependence(const std::vector<Site> &Sites);

} // namespace apollo
