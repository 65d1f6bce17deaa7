// Changes the rounding mode and the last digits of a kernel's inputs. How far
// the results then move is how far another machine's rounding may move them.
// The mode alone would miss `a * b - c * d` with equal products, which a fused
// multiply-add leaves above zero.
#pragma once

#include "check/results/data_copy.hpp"

namespace apollo::runtime {

/// The inputs are exact again afterwards. What `run` stored is left.
void with_perturbed_inputs(const TouchedData &original, const DataCopy &copy,
                           int rounding, unsigned seed,
                           const std::function<void()> &run);

} // namespace apollo::runtime
