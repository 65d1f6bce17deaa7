#include "Analyse/OwnMemory.h"

#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

bool frees(const CallBase &Call) {
  return callsAnyOf(Call, {"_Zdl", "_Zda", "free"});
}

bool callsMaths(const CallBase &Call) {
  return calleeOf(Call) != nullptr && isMathFunction(*calleeOf(Call));
}

} // namespace

bool makesObject(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call != nullptr ? callsAnyOf(*Call, {"_Znw", "_Zna", "malloc",
                                              "calloc", "aligned_alloc"})
                         : isa<AllocaInst>(I);
}

SmallVector<Value *, 2> pointersWrittenBy(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (isa<StoreInst>(I))
    return {I.getOperand(1)};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(I) ||
      (Call != nullptr && frees(*Call)))
    return {I.getOperand(0)};
  SmallVector<Value *, 2> Pointers;
  if (Call != nullptr &&
      (callsMaths(*Call) || callsAnyOf(*Call, {"__atomic_", "realloc"})))
    for (Value *Argument : Call->args())
      if (Argument->getType()->isPointerTy())
        Pointers.push_back(Argument);
  return Pointers;
}

OwnMemory::OwnMemory(const Function &F) {
  for (HasGrown = true; std::exchange(HasGrown, false);)
    for (const Instruction &I : instructions(F))
      visit(I);
}

OwnMemory::Objects OwnMemory::targetsOf(const Value *V) const {
  if (isa<Instruction>(V))
    return Targets.lookup(V);
  return isa<ConstantData>(V) ? Objects() : Objects{nullptr};
}

OwnMemory::Objects OwnMemory::contentsOf(const Objects &Holders) const {
  Objects All;
  for (const Value *Holder : Holders) {
    const Objects Held =
        Holder != nullptr ? Contents.lookup(Holder) : Objects{nullptr};
    All.insert(Held.begin(), Held.end());
  }
  return All;
}

bool OwnMemory::changesShared(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call != nullptr && !isa<IntrinsicInst>(Call) && !makesObject(I) &&
      !frees(*Call) && !callsMaths(*Call))
    return !Call->onlyReadsMemory();
  return any_of(pointersWrittenBy(I), [&](const Value *Pointer) {
    return targetsOf(Pointer).contains(nullptr);
  });
}

void OwnMemory::add(Objects &To, const Objects &More) {
  for (const Value *Object : More)
    HasGrown |= To.insert(Object).second;
}

void OwnMemory::store(const Value *Pointer, const Objects &Stored) {
  for (const Value *Holder : targetsOf(Pointer))
    add(Contents[Holder], Stored);
}

OwnMemory::Objects OwnMemory::resultOf(const Instruction &I) const {
  if (makesObject(I))
    return {&I};
  if (isa<LoadInst>(I))
    return contentsOf(targetsOf(I.getOperand(0)));
  if (isa<GetElementPtrInst>(I))
    return targetsOf(I.getOperand(0));
  // The distance between two addresses is none.
  if (I.getOpcode() == Instruction::Sub &&
      all_of(I.operand_values(), IsaPred<PtrToIntInst>))
    return {};
  Objects All;
  if (isa<CallBase, IntToPtrInst>(I))
    All.insert(nullptr);
  if (!isa<CallBase>(I) || isa<IntrinsicInst>(I))
    for (const Value *Operand : I.operand_values()) {
      const Objects Some = targetsOf(Operand);
      All.insert(Some.begin(), Some.end());
    }
  return All;
}

void OwnMemory::visit(const Instruction &I) {
  const Type *Result = I.getType();
  if (isa<StoreInst>(I))
    store(I.getOperand(1), targetsOf(I.getOperand(0)));
  else if (isa<MemTransferInst>(I))
    store(I.getOperand(0), contentsOf(targetsOf(I.getOperand(1))));
  else if (Result->isPointerTy() || Result->isIntegerTy(64) ||
           Result->isAggregateType() || Result->isVectorTy()) {
    const Objects Found = resultOf(I);
    add(Targets[&I], Found);
  }
}

} // namespace apollo
