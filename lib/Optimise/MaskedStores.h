// Avoids a masked vector store, which on some CPUs takes longer than all the
// rest of a row:
//
//     p[i] = a;               p[i] = a;
//     if (low[i])             p[i] = low[i] ? b : p[i];
//       p[i] = b;
//
// Only a place that the iteration has already written is safe to write again.
// One that it has merely read may be constant, or shared with other readers.
#pragma once

#include "llvm/IR/PassManager.h"

namespace apollo {

void unmaskOverwritesInRows(llvm::Function &F,
                            llvm::FunctionAnalysisManager &Known);

} // namespace apollo
