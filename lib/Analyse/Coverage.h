// Proves that a function reads only those bytes of an array that it has itself
// written. Each write must be sure to happen, and a loop of them leave no gap.
//
//   for (k = 0; k < n; ++k) t[k] = f(k);        // Covers t[0:n].
//   for (k = 1; k < n; ++k) t[k] = t[k - 1];    // Covered, after t[0] = 0.
//   for (k = 0; k < n; ++k) if (c[k]) t[k] = 0; // Covers nothing.
#pragma once

#include "Analyse/FunctionAnalyses.h"
#include "Analyse/MemoryUses.h"

namespace apollo {

/// Null if there is none. `Size` is the array's, in bytes.
const llvm::Instruction *findUncoveredRead(llvm::Value &Array,
                                           const llvm::SCEV *Size,
                                           const MemoryUses &Uses,
                                           FunctionAnalyses &Known);

} // namespace apollo
