#pragma once

#include "Discover/Kernels.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace apollo {

/// Whether each forall of the kernel has constant bounds that are one apart, as
/// in `forall(0, 1, ...)`, which updates a scalar where it is.
bool hasOneIteration(const Kernel &K, clang::CodeGenerator &Generator);

} // namespace apollo
