// Two-level factorial designs, and the variation that their factors explain.
#pragma once

#include "tuning/search/strategy.hpp"

#include <cstddef>
#include <vector>

namespace apollo::runtime {

/// For each factor, where a run lies between its ends, -1 and +1.
using Levels = std::vector<double>;

/// All 2^factors corners if there are at most `most_runs`. Otherwise an
/// orthogonal fraction of them, as large as that allows, and at least large
/// enough to tell the factors apart.
std::vector<Levels> corner_design(std::size_t factors, std::size_t most_runs);

/// Fits cost = q0 + qA·xA + qB·xB + qAB·xA·xB + ..., and gives each term's
/// share of the variation, largest first. With all corners, that is its q² over
/// the sum of all but q0's. With other runs, a term gets what the terms before
/// it leave unexplained, and one that cannot be told from those is left out.
std::vector<Share> shares_of_variation(const std::vector<Levels> &runs,
                                       const std::vector<double> &costs,
                                       bool with_interactions);

} // namespace apollo::runtime
