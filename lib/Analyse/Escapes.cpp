#include "Analyse/Escapes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

using Objects = SmallVector<const Value *, 2>;

Objects objectsOf(const Value *Pointer) {
  Objects Found;
  getUnderlyingObjects(Pointer, Found, nullptr, /*MaxLookup=*/0);
  return Found;
}

class EscapeChecker {
public:
  EscapeChecker(InputTable &Table, Refuser &Out) : Table(Table), Out(Out) {}

  void visit(const Instruction &I) {
    for (const llvm::Use &Operand : I.operands())
      if (Operand->getType()->isPointerTy() && !isHarmless(I, Operand))
        Out.refuse(&I,
                   isa<StoreInst>(I)
                       ? "it stores an address, which differs on the device"
                       : "it uses the value of an address, which differs on "
                         "the device",
                   "work with indices instead, or compute the value before "
                   "the loop");
  }

private:
  bool movesToDevice(const Value *Object) {
    if (const auto Number = Table.find(Object))
      return Table.Inputs[*Number].Leads != Input::Target::Nothing;
    return isa<AllocaInst, GlobalValue>(Object);
  }

  bool isHarmless(const Instruction &I, const llvm::Use &Operand) {
    // Calls that are not followed were refused already.
    if (isa<LoadInst, GetElementPtrInst, PHINode, SelectInst, CallBase>(I) ||
        I.isAtomic())
      return true;
    const auto *Store = dyn_cast<StoreInst>(&I);
    if (Store != nullptr &&
        Operand.getOperandNo() == StoreInst::getPointerOperandIndex())
      return true;

    const Objects Bases = objectsOf(Operand);
    if (none_of(Bases, [&](const Value *Base) { return movesToDevice(Base); }))
      return true;
    if (isa<ICmpInst>(I))
      return isComparable(Bases, I.getOperand(1 - Operand.getOperandNo()));
    return isa<PtrToIntInst>(I) && all_of(I.users(), [&](const User *Next) {
             const auto *Difference = cast<Instruction>(Next);
             if (Difference->getOpcode() != Instruction::Sub)
               return false;
             return all_of(Difference->operands(), [&](const Value *Side) {
               const auto *Cast = dyn_cast<PtrToIntInst>(Side);
               return Cast != nullptr && Bases.size() == 1 &&
                      objectsOf(Cast->getPointerOperand()) == Bases;
             });
           });
  }

  bool isComparable(const Objects &Bases, const Value *Other) {
    if (!isa<ConstantPointerNull>(Other))
      return Bases.size() == 1 && objectsOf(Other) == Bases;
    for (const Value *Base : Bases)
      if (const auto Number = Table.find(Base))
        Table.Inputs[*Number].IsComparedWithNull = true;
    return true;
  }

  InputTable &Table;
  Refuser &Out;
};

bool isOnlyRead(const Value &Pointer, SmallPtrSetImpl<const Value *> &Seen) {
  return !Seen.insert(&Pointer).second ||
         all_of(Pointer.uses(), [&](const llvm::Use &U) {
           const auto *User = cast<Instruction>(U.getUser());
           if (isa<GetElementPtrInst, PHINode, SelectInst>(User))
             return isOnlyRead(*User, Seen);
           if (isa<MemTransferInst>(User))
             return U.getOperandNo() == 1;
           return (isa<LoadInst>(User) && !User->isAtomic()) ||
                  shadowKind(*User) == Use::Read;
         });
}

} // namespace

void checkEscapes(Function &F, InputTable &Table, Refuser &Out) {
  EscapeChecker Checker(Table, Out);
  for (const Instruction &I : instructions(F))
    Checker.visit(I);
}

bool mayChangeOrExposeItself(Function &F) {
  SmallPtrSet<const Value *, 8> Seen;
  return !isOnlyRead(*F.getArg(0), Seen);
}

} // namespace apollo
