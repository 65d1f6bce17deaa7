#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class BasicBlock;
class Loop;
} // namespace llvm

namespace apollo {

/// Whether every path from `From` meets one of `Blocks` before the current
/// iteration of `Within` ends, or the function if that is null.
///
/// Post-dominance is weaker: it accepts a meeting in a later iteration.
bool isUnavoidable(const llvm::BasicBlock *From,
                   llvm::ArrayRef<const llvm::BasicBlock *> Blocks,
                   const llvm::Loop *Within);

} // namespace apollo
