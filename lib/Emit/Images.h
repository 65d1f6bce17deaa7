// Spells the closure that a variant runs: the same bytes, with other pointers.
#pragma once

#include "Plan/KernelPlan.h"

#include <string>
#include <vector>

namespace apollo {

std::string imageType(const std::vector<Input> &Inputs, unsigned Object);

/// Built up from nothing, for a device with memory of its own. `Values` spells
/// each input that is passed there. If the closure's spelling is not empty, it
/// is a copy to start from.
std::string rebuiltClosure(const std::vector<Input> &Inputs,
                           const std::vector<std::string> &Values);

/// A copy in which only the reducers differ. `Addresses` spells where the
/// closure is, and each object on the way to a reducer.
std::string closureWithTotals(const std::vector<Input> &Inputs,
                              const std::vector<std::string> &Addresses);

/// The inputs that are reducers' totals, in the order of the plan's `Totals`.
std::vector<unsigned> totalsOf(const std::vector<Input> &Inputs);

} // namespace apollo
