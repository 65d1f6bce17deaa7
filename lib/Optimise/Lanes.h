// Removes what keeps a row out of vector lanes, and leaves it to the vectoriser
// whether they pay.
#pragma once

#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace apollo {

/// Where a row calls nothing but the maths library, nobody can read the errno
/// that this sets: another variant would set another thread's, or none. Returns
/// whether it changed a call.
bool dropErrnoInRows(llvm::Function &F, llvm::FunctionAnalysisManager &Known);

/// Whether the row has only plain loads and stores, and leaves
/// no local in memory for its iterations to share.
bool carriesNothingInMemory(const llvm::Loop &Row);

/// Frees such a row of the vectoriser's alias checks, where that is safe.
void declareRowsParallel(llvm::Function &F,
                         llvm::FunctionAnalysisManager &Known);

} // namespace apollo
