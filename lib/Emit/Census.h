// Tells the runtime about all of a file's parallel loops, launched or not: what
// patterns pick each, and why it is left as written or lacks a variant.
#pragma once

#include "Plan/KernelPlan.h"

namespace apollo {

/// Empty if the file has neither kind. The code needs no header.
std::string censusOf(const FilePlan &File, int InterfaceVersion);

/// Declares the certificates that the loops need of functions in other files.
std::string declareCertificates(const std::vector<KernelPlan> &Kernels);

/// An expression that tells whether a loop's are all in the program.
std::string testCertificates(const KernelPlan &Plan);

bool hasCensus(llvm::StringRef Source);

} // namespace apollo
