// LLVM joins strided accesses into one wide access, and in a loop that is
// declared parallel it moves them past anything, even within one iteration:
//
//     a[2 * i] = 1;
//     r[i] = a[2 * i + k[i]];   // runs first
//     a[2 * i + 1] = 2;
#pragma once

#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace apollo {

/// Whether that could take an access past one that it depends on.
bool mayBeReorderedWrongly(llvm::Loop &Row, llvm::Function &F,
                           llvm::FunctionAnalysisManager &Known);

} // namespace apollo
