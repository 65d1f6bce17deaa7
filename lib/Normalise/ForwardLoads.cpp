#include "Normalise/ForwardLoads.h"

#include "Normalise/Inputs.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

struct Member {
  Instruction *Access;
  std::int64_t Begin;
  std::int64_t End;
};

struct Members {
  SmallVector<Member> Loads;
  SmallVector<Member> Writes;
};

/// Fails if the local escapes, or is written at an offset that is not constant.
bool collect(Instruction &Pointer, std::optional<std::int64_t> Offset,
             Members &Found) {
  const DataLayout &Layout = Pointer.getDataLayout();
  const auto SizeOf = [&](const Value *V) {
    return static_cast<std::int64_t>(
        Layout.getTypeStoreSize(V->getType()).getKnownMinValue());
  };
  return all_of(Pointer.uses(), [&](llvm::Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    if (auto *Address = dyn_cast<GetElementPtrInst>(User)) {
      APInt Step(64, 0);
      return collect(*User,
                     Offset && Address->accumulateConstantOffset(Layout, Step)
                         ? std::optional(*Offset + Step.getSExtValue())
                         : std::nullopt,
                     Found);
    }
    if (isa<LoadInst>(User) && Offset)
      Found.Loads.push_back({User, *Offset, *Offset + SizeOf(User)});
    if (isa<LoadInst>(User) ||
        (isa<MemTransferInst>(User) && U.getOperandNo() == 1))
      return true;

    std::optional<std::int64_t> Size;
    if (isa<StoreInst>(User) && U.getOperandNo() == 1)
      Size = SizeOf(User->getOperand(0));
    else if (isa<MemIntrinsic>(User) && isa<ConstantInt>(User->getOperand(2)))
      Size = cast<ConstantInt>(User->getOperand(2))->getSExtValue();
    if (Offset && Size)
      Found.Writes.push_back({User, *Offset, *Offset + *Size});
    return Offset && Size;
  });
}

Value *valueWritten(const Member &Write, const Member &Load) {
  Type *Loaded = Load.Access->getType();
  if (auto *Store = dyn_cast<StoreInst>(Write.Access))
    return Store->getValueOperand()->getType() == Loaded
               ? Store->getValueOperand()
               : nullptr;
  auto *Copy = dyn_cast<MemTransferInst>(Write.Access);
  if (Copy == nullptr)
    return nullptr;
  IRBuilder<> Builder(Copy);
  const std::int64_t Within = Load.Begin - Write.Begin;
  LoadInst *Early = Builder.CreateAlignedLoad(
      Loaded,
      Builder.CreatePtrAdd(Copy->getRawSource(), Builder.getInt64(Within)),
      commonAlignment(Copy->getSourceAlign().valueOrOne(), Within));
  updateVolatileMark(*Early);
  return Early;
}

} // namespace

bool forwardLocalMembers(Function &F) {
  const DominatorTree Dominators(F);
  SmallVector<Instruction *> Locals;
  for (Instruction &I : F.getEntryBlock())
    if (isa<AllocaInst>(I))
      Locals.push_back(&I);

  bool Changed = false;
  for (Instruction *Local : Locals) {
    Members Found;
    if (!collect(*Local, 0, Found))
      continue;
    for (const Member &Load : Found.Loads) {
      auto Writes = make_filter_range(Found.Writes, [&](const Member &Write) {
        return Write.Begin < Load.End && Load.Begin < Write.End;
      });
      if (!hasSingleElement(Writes))
        continue;
      const Member &Write = *Writes.begin();
      if (Write.Begin > Load.Begin || Write.End < Load.End ||
          !Dominators.dominates(Write.Access, Load.Access))
        continue;
      if (Value *Written = valueWritten(Write, Load)) {
        Load.Access->replaceAllUsesWith(Written);
        Load.Access->eraseFromParent();
        Changed = true;
      }
    }
  }
  return Changed;
}

} // namespace apollo
