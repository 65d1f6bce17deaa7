// Makes sure that a device runs the code that was analysed. Only the host pass
// analyses, and only a device pass knows its own macros and variants. So that
// pass compares, and refuses each kernel that it sees otherwise.
#pragma once

#include "Discover/Kernels.h"
#include "Driver/HostResults.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace apollo {

/// Call it once the file is parsed, and before its code is generated. By then
/// the host's code has been made, so a refusal is a mark in the device's image,
/// which the runtime reads.
void checkDeviceSeesSameCode(const HostResults &FromHost,
                             llvm::ArrayRef<Kernel> Kernels,
                             clang::CompilerInstance &Compiler);

} // namespace apollo
