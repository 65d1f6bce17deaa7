#include "Optimise/Lanes.h"

#include "IR/LibraryFunctions.h"
#include "Optimise/Interleaving.h"
#include "Optimise/Rounding.h"
#include "Optimise/Rows.h"
#include "Support/Versions.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace apollo {
namespace {

SmallVector<Instruction *> memoryUsers(const Loop &Row) {
  SmallVector<Instruction *> Found;
  for (BasicBlock *Block : Row.blocks())
    for (Instruction &I : *Block)
      if (I.mayReadOrWriteMemory())
        Found.push_back(&I);
  return Found;
}

/// lgamma also sets signgam.
bool setsOnlyErrno(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee != nullptr && isMathFunction(*Callee) &&
         (!Call.isNoBuiltin() || hasFixedRounding(Call)) &&
         !Call.isStrictFP() && !Callee->getName().starts_with("lgamma") &&
         none_of(Call.args(), [](const Value *Argument) {
           return Argument->getType()->isPointerTy();
         });
}

/// Not `detail::Tiles`, in which each iteration has a place of its own.
bool isSharedLocal(const Value *Object) {
  const auto *Local = dyn_cast<AllocaInst>(Object);
  const Type *Held = Local != nullptr ? Local->getAllocatedType() : nullptr;
  return Held != nullptr &&
         !(Held->isStructTy() &&
           Held->getStructName().starts_with("class.apollo::detail::Tiles"));
}

bool suitsLanes(const Instruction *Access) {
  const Instruction &I = *Access;
  if (isa<NoAliasScopeDeclInst, AssumeInst>(I))
    return true;
  if (!isa<LoadInst, StoreInst>(I) || I.isAtomic() || I.isVolatile())
    return false;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(getLoadStorePointerOperand(&I), Objects, nullptr,
                       /*MaxLookup=*/0);
  return isa<LoadInst>(I) || none_of(Objects, isSharedLocal);
}

} // namespace

bool dropErrnoInRows(Function &F, FunctionAnalysisManager &Known) {
  bool DroppedAny = false;
  for (const Loop *Row : rowsIn(F, Known)) {
    SmallVector<CallBase *> Calls;
    for (BasicBlock *Block : Row->blocks())
      for (Instruction &I : *Block)
        if (auto *Call = dyn_cast<CallBase>(&I);
            Call != nullptr && !isa<IntrinsicInst>(Call))
          Calls.push_back(Call);
    if (!all_of(Calls, [](CallBase *Call) { return setsOnlyErrno(*Call); }))
      continue;
    for (CallBase *Call : Calls)
      Call->setDoesNotAccessMemory();
    DroppedAny |= !Calls.empty();
  }
  return DroppedAny;
}

bool carriesNothingInMemory(const Loop &Row) {
  // A loaded pointer could lead to a local whose address has been stored.
  return all_of(memoryUsers(Row), suitsLanes) &&
         none_of(instructions(*Row.getHeader()->getParent()),
                 [](const Instruction &I) {
                   return isSharedLocal(&I) && mayBeCaptured(I);
                 });
}

void declareRowsParallel(Function &F, FunctionAnalysisManager &Known) {
  LLVMContext &Context = F.getContext();
  for (Loop *Row : rowsIn(F, Known)) {
    if (!Row->isInnermost() || !carriesNothingInMemory(*Row) ||
        mayBeReorderedWrongly(*Row, F, Known))
      continue;
    MDNode *Group = MDNode::getDistinct(Context, {});
    for (Instruction *I : memoryUsers(*Row))
      I->setMetadata(LLVMContext::MD_access_group,
                     uniteAccessGroups(
                         I->getMetadata(LLVMContext::MD_access_group), Group));
    MDNode *Parallel = MDNode::get(
        Context,
        {MDString::get(Context, "llvm.loop.parallel_accesses"), Group});
    Row->setLoopID(makePostTransformationMetadata(Context, Row->getLoopID(), {},
                                                  {Parallel}));
    if (wantsLanesAtAnyCost(*Row))
      addStringMetadataToLoop(Row, "llvm.loop.vectorize.enable", 1);
  }
}

} // namespace apollo
