// The known solutions, at a time after the start. They hold until the first
// wave reaches the far side of the domain.
#pragma once

#include "problem.hpp"

#include <functional>

namespace amr {

using Density = std::function<double(double x, double y)>;

Density exact_density(const Problem &problem, double time);

} // namespace amr
