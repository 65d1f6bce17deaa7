// Tells how a device's atomic updates of a copy can be merged with those that
// other threads make on the host meanwhile.
#pragma once

#include "Access/Sites.h"

namespace apollo {

/// Sets `Atomics` and `AtomicSize` of each array.
void classifyAtomics(const std::vector<Site> &Sites,
                     std::vector<Input> &Inputs);

/// See Footprint::HasOnlyBlindSums.
bool hasOnlyBlindSums(const llvm::Function &Iteration,
                      const std::vector<Site> &Sites);

} // namespace apollo
