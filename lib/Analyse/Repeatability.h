// What decides whether a kernel can be run again on a copy of its data, and how
// alike the results must be.
#pragma once

#include "Analyse/Analyse.h"

namespace llvm {
class Function;
class LoopInfo;
class ScalarEvolution;
} // namespace llvm

namespace apollo {

/// Of normalised IR.
Repeatability findRepeatability(const llvm::Function &F,
                                const LoopTraits &Traits,
                                const llvm::LoopInfo &Loops,
                                llvm::ScalarEvolution &Evolution);

} // namespace apollo
