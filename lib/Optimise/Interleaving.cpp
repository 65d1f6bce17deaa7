#include "Optimise/Interleaving.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace apollo {
namespace {

struct RowAccess {
  Instruction *At;
  /// Null if it has no stride by which it could be joined to another.
  const SCEV *Array;

  bool isStore() const { return isa<StoreInst>(At); }
  bool mayJoin(const RowAccess &Other) const {
    return Array != nullptr && Array == Other.Array &&
           isStore() == Other.isStore();
  }
};

bool isIndirect(const SCEV *Address, const Loop &Row) {
  return SCEVExprContains(Address, [&](const SCEV *Part) {
    const auto *Opaque = dyn_cast<SCEVUnknown>(Part);
    const auto *Load =
        Opaque != nullptr ? dyn_cast<LoadInst>(Opaque->getValue()) : nullptr;
    return Load != nullptr && !Row.isLoopInvariant(Load->getPointerOperand());
  });
}

/// A stride that is unknown now may be a constant after linking.
bool mayHaveStride(Instruction &Access, Loop &Row, ScalarEvolution &Evolution) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  const SCEV *Address = Evolution.getSCEV(Pointer);
  if (Evolution.isLoopInvariant(Address, &Row) || isIndirect(Address, Row))
    return false;
  const SCEVAddRecExpr *Steps =
      PredicatedScalarEvolution(Evolution, Row).getAsAddRec(Pointer);
  const auto *Step =
      Steps != nullptr
          ? dyn_cast<SCEVConstant>(Steps->getStepRecurrence(Evolution))
          : nullptr;
  return Step == nullptr || Step->getAPInt().abs() !=
                                Access.getDataLayout()
                                    .getTypeAllocSize(getLoadStoreType(&Access))
                                    .getKnownMinValue();
}

SmallVector<RowAccess> accessesOf(Loop &Row, LoopInfo &Loops,
                                  ScalarEvolution &Evolution) {
  SmallVector<RowAccess> Accesses;
  LoopBlocksRPO Order(&Row);
  Order.perform(&Loops);
  for (BasicBlock *Block : Order)
    for (Instruction &I : *Block)
      if (Value *Pointer = getLoadStorePointerOperand(&I))
        Accesses.push_back(
            {&I, mayHaveStride(I, Row, Evolution)
                     ? Evolution.getPointerBase(Evolution.getSCEV(Pointer))
                     : nullptr});
  return Accesses;
}

/// `Path` is what lies in the direction in which it would move.
template <class Range>
bool mayCrossConflict(const RowAccess &Moved, const Range &Path,
                      AAResults &Aliases) {
  bool HasMetConflict = false;
  for (const RowAccess &Next : Path) {
    if (HasMetConflict && Moved.mayJoin(Next))
      return true;
    HasMetConflict =
        HasMetConflict || ((Moved.isStore() || Next.isStore()) &&
                           !Aliases.isNoAlias(MemoryLocation::get(Moved.At),
                                              MemoryLocation::get(Next.At)));
  }
  return false;
}

} // namespace

bool mayBeReorderedWrongly(Loop &Row, Function &F,
                           FunctionAnalysisManager &Known) {
  const SmallVector<RowAccess> Accesses =
      accessesOf(Row, Known.getResult<LoopAnalysis>(F),
                 Known.getResult<ScalarEvolutionAnalysis>(F));
  AAResults &Aliases = Known.getResult<AAManager>(F);
  const ArrayRef<RowAccess> All = Accesses;
  for (const auto &[Place, Moved] : enumerate(All)) {
    if (Moved.Array == nullptr)
      continue;
    // Stores sink to the last of their group, and loads rise to the first.
    if (Moved.isStore()
            ? mayCrossConflict(Moved, All.drop_front(Place + 1), Aliases)
            : mayCrossConflict(Moved, reverse(All.take_front(Place)), Aliases))
      return true;
  }
  return false;
}

} // namespace apollo
