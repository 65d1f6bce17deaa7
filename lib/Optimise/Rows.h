// Here a row is a variant's innermost loop, if no iteration of it uses what
// another writes, but for the function's locals. It is known by the name of the
// function that it starts in, and after inlining by its metadata.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace apollo {

/// Whether it is in `apollo::detail`.
bool isApolloFunction(const llvm::Function &F);

/// Does nothing unless the function is one of those.
void markRow(llvm::Function &F, llvm::FunctionAnalysisManager &Known);
void unmarkRows(llvm::Function &F, llvm::FunctionAnalysisManager &Known);

/// Not those inside another, which belong to nested foralls.
llvm::SmallVector<llvm::Loop *> rowsIn(llvm::Function &F,
                                       llvm::FunctionAnalysisManager &Known);

bool wantsLanesAtAnyCost(const llvm::Loop &Row);

/// A variant is only a candidate, so it gets no warning if a loop that was to
/// be vectorised is not. Under -Werror that would end the build.
void silenceVariants(llvm::PassInstrumentationCallbacks &Hooks);

} // namespace apollo
