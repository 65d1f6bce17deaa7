#include "Optimise/Invariants.h"

#include "Optimise/Lanes.h"
#include "Optimise/Rows.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/MustExecute.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

namespace apollo {
namespace {

bool isNoteOfObject(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee != nullptr &&
         Callee->getName().starts_with("_ZN6apollo6detail11note_objectE");
}

class Hoister {
public:
  Hoister(Loop &Row, Function &F, FunctionAnalysisManager &Known)
      : Row(Row), Aliases(Known.getResult<AAManager>(F)),
        Assumptions(Known.getResult<AssumptionAnalysis>(F)),
        Dominators(Known.getResult<DominatorTreeAnalysis>(F)),
        Loops(Known.getResult<LoopAnalysis>(F)) {}

  bool run() {
    LoopBlocksRPO Order(&Row);
    Order.perform(&Loops);
    Safety.computeLoopSafetyInfo(&Row);
    bool HoistedAny = false;
    for (BasicBlock *Block : Order) {
      // An inner loop's later stores come before its next loads.
      if (const Loop *Inner = Loops.getLoopFor(Block);
          Inner != &Row && Inner->getHeader() == Block)
        for (BasicBlock *Repeated : Inner->blocks())
          for (Instruction &I : *Repeated)
            noteIfWriter(I);
      for (Instruction &I : make_early_inc_range(*Block)) {
        noteIfWriter(I);
        if (auto *Load = dyn_cast<LoadInst>(&I))
          HoistedAny |= hoist(*Load);
      }
    }
    return HoistedAny;
  }

private:
  void noteIfWriter(Instruction &I) {
    if (I.mayWriteToMemory())
      Writers.push_back(&I);
  }

  bool mayChange(Instruction &Writer, const LoadInst &Load) const {
    // Not even with -fno-strict-aliasing does a float become an address.
    if (const auto *Store = dyn_cast<StoreInst>(&Writer);
        Store != nullptr && Load.getType()->isPointerTy() &&
        Store->getValueOperand()->getType()->isFPOrFPVectorTy())
      return false;
    return isModSet(Aliases.getModRefInfo(&Writer, MemoryLocation::get(&Load)));
  }

  /// As in `if (x[i] > most) most = x[i]`, which breaks the promise.
  bool isUpdated(const LoadInst &Load) const {
    return any_of(Load.getPointerOperand()->users(), [&](const User *Other) {
      return isa<StoreInst>(Other) && Row.contains(cast<StoreInst>(Other));
    });
  }

  bool hoist(LoadInst &Load) {
    bool HasMovedAddress = false;
    Instruction *Before = Row.getLoopPreheader()->getTerminator();
    if (!Row.makeLoopInvariant(Load.getPointerOperand(), HasMovedAddress) ||
        isUpdated(Load) ||
        any_of(Writers, [&](Instruction *I) { return mayChange(*I, Load); }))
      return false;
    if (!Safety.isGuaranteedToExecute(Load, &Dominators, &Row)) {
      if (!isSafeToSpeculativelyExecute(&Load, Before, &Assumptions,
                                        &Dominators))
        return false;
      Load.dropUBImplyingAttrsAndMetadata();
    }
    Load.setMetadata(LLVMContext::MD_access_group, nullptr);
    Load.moveBefore(*Before->getParent(), Before->getIterator());
    Load.updateLocationAfterHoist();
    return true;
  }

  Loop &Row;
  AAResults &Aliases;
  AssumptionCache &Assumptions;
  DominatorTree &Dominators;
  LoopInfo &Loops;
  SimpleLoopSafetyInfo Safety;
  /// All that may run before the present instruction, in one iteration.
  SmallVector<Instruction *> Writers;
};

} // namespace

void assumeNotedObjects(Function &F, FunctionAnalysisManager &Known) {
  if (!isApolloFunction(F))
    return;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (Call == nullptr || !isNoteOfObject(*Call))
      continue;
    const auto Fact = [&](const char *Name, unsigned Amount) {
      return OperandBundleDef(Name, std::vector{Call->getArgOperand(0),
                                                Call->getArgOperand(Amount)});
    };
    IRBuilder<> Builder(Call);
    Known.getResult<AssumptionAnalysis>(F).registerAssumption(cast<AssumeInst>(
        Builder.CreateAssumption(Builder.getTrue(), {Fact("dereferenceable", 1),
                                                     Fact("align", 2)})));
    Call->eraseFromParent();
  }
}

bool hoistLoadsFromRows(Function &F, FunctionAnalysisManager &Known) {
  bool HoistedAny = false;
  for (Loop *Row : rowsIn(F, Known)) {
    if (!carriesNothingInMemory(*Row))
      continue;
    simplifyLoop(Row, &Known.getResult<DominatorTreeAnalysis>(F),
                 &Known.getResult<LoopAnalysis>(F), nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
    if (Row->getLoopPreheader() != nullptr)
      HoistedAny |= Hoister(*Row, F, Known).run();
  }
  return HoistedAny;
}

} // namespace apollo
