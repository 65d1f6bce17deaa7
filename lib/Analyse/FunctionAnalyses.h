#pragma once

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace apollo {

/// They hold for as long as the function is not changed.
struct FunctionAnalyses {
  explicit FunctionAnalyses(llvm::Function &F)
      : Library(llvm::Triple(F.getParent()->getTargetTriple())),
        LibraryInfo(Library), Assumptions(F), Dominators(F), Loops(Dominators),
        Evolution(F, LibraryInfo, Assumptions, Dominators, Loops) {}

  llvm::TargetLibraryInfoImpl Library;
  llvm::TargetLibraryInfo LibraryInfo;
  llvm::AssumptionCache Assumptions;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::ScalarEvolution Evolution;
};

} // namespace apollo
