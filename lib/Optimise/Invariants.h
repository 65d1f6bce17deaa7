// Takes loads of captures and members out of loops. A pointer or a stride that
// is loaded anew in each iteration makes every access through it a gather.
#pragma once

#include "llvm/IR/PassManager.h"

namespace apollo {

/// Turns the calls of `note_object` into assumptions that LLVM knows.
void assumeNotedObjects(llvm::Function &F,
                        llvm::FunctionAnalysisManager &Known);

/// As no iteration reads what another writes, only the stores that come before
/// a load in its own iteration can change what it reads. Returns whether it
/// moved any.
bool hoistLoadsFromRows(llvm::Function &F,
                        llvm::FunctionAnalysisManager &Known);

} // namespace apollo
