// Finds the kernels that can only ever run inside another one. The outer kernel
// keeps their data current, so the inner launch needs no check of its own.
#pragma once

#include "Discover/Kernels.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace apollo {

/// Call it before anything is inlined.
bool isEnclosed(const Kernel &K, clang::CodeGenerator &Generator);

} // namespace apollo
