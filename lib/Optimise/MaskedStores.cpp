#include "Optimise/MaskedStores.h"

#include "Optimise/Lanes.h"
#include "Optimise/Rows.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace apollo {
namespace {

/// Null unless the block's last use of memory is a store.
StoreInst *closingStoreOf(BasicBlock &Block) {
  for (Instruction &I : reverse(Block))
    if (I.mayReadOrWriteMemory())
      return dyn_cast<StoreInst>(&I);
  return nullptr;
}

bool isWrittenBefore(const BasicBlock &Join, const StoreInst &Store,
                     const Loop &Row, const DominatorTree &Dominators) {
  const Value *Place = Store.getPointerOperand();
  return any_of(Place->users(), [&](const User *Other) {
    const auto *Earlier = dyn_cast<StoreInst>(Other);
    return Earlier != nullptr && Earlier->getPointerOperand() == Place &&
           Earlier->getValueOperand()->getType() ==
               Store.getValueOperand()->getType() &&
           Earlier->getAlign() == Store.getAlign() && Row.contains(Earlier) &&
           Dominators.properlyDominates(Earlier->getParent(), &Join);
  });
}

/// On the other ways there, it stores what the place holds.
void sinkInto(BasicBlock &Join, StoreInst &Store) {
  Value *Stored = Store.getValueOperand();
  IRBuilder<> Builder(&Join, Join.begin());
  PHINode *Merged = Builder.CreatePHI(Stored->getType(), pred_size(&Join));
  SmallDenseMap<BasicBlock *, Value *> Values{{Store.getParent(), Stored}};
  for (BasicBlock *From : predecessors(&Join)) {
    Value *&Held = Values[From];
    Builder.SetInsertPoint(From->getTerminator());
    if (Held == nullptr)
      Held = Builder.CreateAlignedLoad(
          Stored->getType(), Store.getPointerOperand(), Store.getAlign());
    Merged->addIncoming(Held, From);
  }
  Store.setOperand(0, Merged);
  // What held for it in its branch need not hold in the others.
  Store.setAAMetadata(AAMDNodes());
  Store.moveBefore(Join, Join.getFirstInsertionPt());
}

} // namespace

void unmaskOverwritesInRows(Function &F, FunctionAnalysisManager &Known) {
  for (Loop *Row : rowsIn(F, Known)) {
    if (!Row->isInnermost() || !carriesNothingInMemory(*Row))
      continue;
    const auto &Dominators = Known.getResult<DominatorTreeAnalysis>(F);
    LoopBlocksRPO Order(Row);
    Order.perform(&Known.getResult<LoopAnalysis>(F));
    for (BasicBlock *Block : Order) {
      BasicBlock *Join = Block->getSingleSuccessor();
      if (Join == nullptr || Join == Row->getHeader() ||
          Dominators.dominates(Block, Join))
        continue;
      for (StoreInst *Store = nullptr;
           (Store = closingStoreOf(*Block)) != nullptr &&
           isWrittenBefore(*Join, *Store, *Row, Dominators);)
        sinkInto(*Join, *Store);
    }
  }
}

} // namespace apollo
