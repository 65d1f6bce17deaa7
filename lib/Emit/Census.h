// Tells the runtime which of a file's parallel loops are tuned and which are
// left as written, so that it can count them even if none is launched.
#pragma once

#include "Plan/KernelPlan.h"

namespace apollo {

/// Empty if the file has neither kind. The code needs no header.
std::string censusOf(const std::vector<KernelPlan> &Kernels,
                     int InterfaceVersion);

/// Declares the certificates that the loops need of functions in other files.
std::string declareCertificates(const std::vector<KernelPlan> &Kernels);

/// An expression that tells whether a loop's are all in the program.
std::string testCertificates(const KernelPlan &Plan);

bool hasCensus(llvm::StringRef Source);

} // namespace apollo
