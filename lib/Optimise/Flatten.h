// Makes one straight piece of code of a row's body.
//
// A helper with one caller is always inlined. But a body is in every variant,
// so its helpers have many callers, and would be neither inlined nor compiled
// for the variant's instruction set.
#pragma once

#include "llvm/IR/PassManager.h"

namespace apollo {

// Each returns whether it did anything.

bool inlineIntoRows(llvm::Function &F, llvm::FunctionAnalysisManager &Known);

/// Asks for short inner loops to be unrolled, if that leaves none. Local arrays
/// then become registers, and the row can go into vector lanes.
bool unrollInRows(llvm::Function &F, llvm::FunctionAnalysisManager &Known);

} // namespace apollo
