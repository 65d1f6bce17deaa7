// Removes what keeps a row out of vector lanes, and leaves it to the vectoriser
// whether they pay.
#pragma once

#include "llvm/IR/PassManager.h"

namespace apollo {

/// Where a row calls nothing but the maths library, nobody can read the errno
/// that this sets: another variant would set another thread's, or none. Returns
/// whether it changed a call.
bool dropErrnoInRows(llvm::Function &F, llvm::FunctionAnalysisManager &Known);

/// As `omp simd` would, but only once no local is left in memory for the lanes
/// to share.
void declareRowsParallel(llvm::Function &F,
                         llvm::FunctionAnalysisManager &Known);

} // namespace apollo
