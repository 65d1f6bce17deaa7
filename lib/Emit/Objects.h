// Tells the optimiser which objects exist, so that it may load their members
// before the loop even where the body does so only in a branch.
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/Support/raw_ostream.h"

namespace apollo {

/// Emits `struct Objects`, and returns true, if any load would gain.
bool emitObjects(const KernelPlan &Plan, llvm::raw_ostream &Out);

} // namespace apollo
