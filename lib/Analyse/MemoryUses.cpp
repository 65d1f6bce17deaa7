#include "Analyse/MemoryUses.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace apollo {
namespace {

MemoryUse accessOf(Instruction &Access) {
  const std::uint64_t Size =
      Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
  return {&Access, getLoadStorePointerOperand(&Access),
          ConstantInt::get(Type::getInt64Ty(Access.getContext()), Size)};
}

/// No access can follow from these.
bool onlyCompares(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->isAssumeLikeIntrinsic();
  return isa<ICmpInst>(I) ||
         (isa<PtrToIntInst>(I) && all_of(I.users(), [](const User *Next) {
            return Operator::getOpcode(Next) == Instruction::Sub &&
                   all_of(Next->operand_values(), IsaPred<PtrToIntInst>);
          }));
}

} // namespace

MemoryUses usesOf(Value &Object) {
  MemoryUses Found;
  SetVector<Value *> Pointers;
  Pointers.insert(&Object);
  for (std::size_t Next = 0; Next < Pointers.size(); ++Next) {
    for (const llvm::Use &U : Pointers[Next]->uses()) {
      auto &I = *cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(I))
        Pointers.insert(&I);
      else if (isa<LoadInst>(I))
        Found.Reads.push_back(accessOf(I));
      else if (isa<StoreInst>(I) &&
               U.getOperandNo() == StoreInst::getPointerOperandIndex())
        Found.Writes.push_back(accessOf(I));
      else if (auto *Bytes = dyn_cast<MemIntrinsic>(&I))
        (U.getOperandNo() == 0 ? Found.Writes : Found.Reads)
            .push_back({&I, U.get(), Bytes->getLength()});
      else if (!onlyCompares(I))
        Found.Escape = &I;
    }
  }
  return Found;
}

} // namespace apollo
