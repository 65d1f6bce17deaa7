// Tells the runtime how many of a file's parallel loops are tuned and how many
// are left as written, so that it can report them even if none is launched.
#pragma once

#include "Plan/KernelPlan.h"

namespace apollo {

/// Empty if the file has neither kind. The code needs no header.
std::string censusOf(const std::vector<KernelPlan> &Kernels,
                     int InterfaceVersion);

bool hasCensus(llvm::StringRef Source);

} // namespace apollo
