#pragma once

#include "Analyse/Footprint.h"
#include "Support/Devices.h"

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// Finds what `Iteration(Body &, Index)` touches. Its calls are already
/// inlined; it is left as it is.
Footprint analyse(llvm::Function &Iteration, bool IndexIsSigned,
                  Devices Target);

} // namespace apollo
