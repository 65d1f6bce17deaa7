#include "Analyse/Repeatability.h"

#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace apollo {
namespace {

/// Known by name, in any library. Some are loops around a compare-and-swap.
bool isInCommutativeAtomic(const Instruction &I) {
  for (const DILocation *Frame = I.getDebugLoc().get(); Frame != nullptr;
       Frame = Frame->getInlinedAt()) {
    StringRef Name = Frame->getScope()->getSubprogram()->getName();
    if ((Name.consume_front("atomic_") || Name.consume_front("atomic")) &&
        is_contained({"add", "sub", "min", "max", "and", "or", "xor"},
                     StringRef(Name.split('<').first.lower())))
      return true;
  }
  return false;
}

/// Whether what the atomic loads stays within the function that retries it.
bool isOnlyRetried(const Instruction &Atomic) {
  SetVector<const Instruction *> Reached;
  Reached.insert(&Atomic);
  for (std::size_t Next = 0; Next < Reached.size(); ++Next) {
    const Instruction *I = Reached[Next];
    const bool HasLine = I->getDebugLoc() && I->getDebugLoc().getLine() != 0;
    if (!isInCommutativeAtomic(*I) && (HasLine || I->mayHaveSideEffects()))
      return false;
    for (const User *Later : I->users())
      Reached.insert(cast<Instruction>(Later));
  }
  return true;
}

bool showsOrder(const Instruction &Atomic) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&Atomic))
    return !Update->use_empty() ||
           (Update->getOperation() == AtomicRMWInst::Xchg &&
            !isa<Constant>(Update->getValOperand()));
  if (const auto *Store = dyn_cast<StoreInst>(&Atomic))
    return !isa<Constant>(Store->getValueOperand());
  return !isOnlyRetried(Atomic);
}

bool mayRound(const Instruction &I, const Function *Callee) {
  if (Callee != nullptr)
    return isMathFunction(*Callee) ||
           (Callee->isIntrinsic() && I.getType()->isFPOrFPVectorTy());
  return I.isBinaryOp() && I.getType()->isFPOrFPVectorTy();
}

/// The integer may be a divisor, or the subscript of a local array.
bool makesInteger(const Instruction &I, const Function *Callee) {
  const auto IsFloat = [](const Value *V) {
    return V->getType()->isFPOrFPVectorTy();
  };
  return isa<FPToSIInst, FPToUIInst>(I) ||
         (Callee != nullptr && I.getType()->isIntegerTy() &&
          !I.getType()->isIntegerTy(1) && any_of(I.operands(), IsFloat));
}

/// A held reducer fills a total of class type from the copy's own identity.
bool isInReducer(ClosureBytes Own, const LoopTraits &Traits) {
  return any_of(Traits.Contract.Reducers, [&](const HeldReducer &Held) {
    return Held.Offset <= Own.Begin && Own.Begin <= Held.TotalOffset &&
           Own.End - Held.TotalOffset <= Held.TotalOffset - Held.Offset;
  });
}

} // namespace

Repeatability findRepeatability(const Function &F, const LoopTraits &Traits,
                                const LoopInfo &Loops,
                                ScalarEvolution &Evolution) {
  Repeatability Found;
  Found.CopiesDeeply = !all_of(Traits.PrivatePointers, [&](ClosureBytes Own) {
    return isInReducer(Own, Traits);
  });
  bool HasSwap = false;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call != nullptr ? calleeOf(*Call) : nullptr;
    const auto *Update = dyn_cast<AtomicRMWInst>(&I);
    const bool Rounds = mayRound(I, Callee);
    Found.Prints |= Callee != nullptr && Callee->getName() == "printf";
    Found.ShowsAtomicOrder |= I.isAtomic() && showsOrder(I);
    Found.Rounds |= Rounds;
    Found.IsFastMath |=
        Rounds && isa<FPMathOperator>(I) && I.getFastMathFlags().any();
    Found.HasFloatAtomics |=
        Update != nullptr && Update->isFloatingPointOperation();
    HasSwap |= isa<AtomicCmpXchgInst>(I);
    Found.NeedsExactData |=
        (Call != nullptr && Call->doesNotReturn()) || makesInteger(I, Callee);
  }
  Found.HasFloatAtomics |= HasSwap && Found.Rounds;
  Found.Rounds |= Found.HasFloatAtomics;
  for (const Loop *L : Loops.getLoopsInPreorder())
    Found.NeedsExactData |=
        Found.Rounds &&
        !isInCommutativeAtomic(*L->getHeader()->getTerminator()) &&
        isa<SCEVCouldNotCompute>(Evolution.getSymbolicMaxBackedgeTakenCount(L));
  return Found;
}

} // namespace apollo
