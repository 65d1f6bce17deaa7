// Fixes how each floating-point operation rounds, so that the copies of a
// function give the same bits however they are optimised later. LLVM would
// otherwise do these in some copies only:
//
//   a * b + c     is fused once its operands are constants
//   pow(x, 0.5)   becomes sqrt(x) once it sets no errno
//   sinf(c)       is computed as a double while compiling
//   omp simd      lets an inner loop add in as many lanes as the CPU has
#pragma once

#include "llvm/IR/PassManager.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace apollo {

/// Also keeps its calls from being inlined, as their rounding is not fixed.
void fixRounding(llvm::Function &F, llvm::FunctionAnalysisManager &Known);

/// Whether it is a call of the maths library that only this hid from LLVM.
bool hasFixedRounding(const llvm::CallBase &Call);

} // namespace apollo
