#include "Access/Escapes.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace apollo {
namespace {

/// The pointers that an instruction compares or subtracts.
std::optional<std::pair<Value *, Value *>> pointerPair(const Instruction &I) {
  if (!isa<ICmpInst>(I) && I.getOpcode() != Instruction::Sub)
    return std::nullopt;
  if (I.getOperand(0)->getType()->isPointerTy())
    return {{I.getOperand(0), I.getOperand(1)}};
  auto *One = dyn_cast<PtrToIntOperator>(I.getOperand(0));
  auto *Other = dyn_cast<PtrToIntOperator>(I.getOperand(1));
  if (One == nullptr || Other == nullptr)
    return std::nullopt;
  return {{One->getPointerOperand(), Other->getPointerOperand()}};
}

class EscapeChecker {
public:
  EscapeChecker(const InputTable &Table, const PointsTo &Pointers,
                RefusalCollector &Out)
      : Inputs(Table.Inputs), Pointers(Pointers), Out(Out) {}

  void visit(const Instruction &I) {
    constexpr const char *UseIndices =
        "work with indices instead, or compute the value before the loop";
    if (const auto *Copy = dyn_cast<MemTransferInst>(&I)) {
      if (!isLocal(Copy->getRawDest()) && holdsMoving(Copy->getRawSource()))
        Out.refuse(&I,
                   "it copies from an object that holds addresses, which "
                   "differ on the device",
                   "copy the other members one by one");
      return;
    }
    for (const llvm::Use &Operand : I.operands())
      if (Operand->getType()->isPointerTy() && !isHarmless(I, Operand))
        Out.refuse(&I,
                   isa<StoreInst>(I)
                       ? "it stores an address, which differs on the device"
                       : "it uses the value of an address, which differs on "
                         "the device",
                   UseIndices);
  }

private:
  bool holdsFollowed(unsigned Array) const {
    return any_of(Inputs, [&](const Input &In) {
      return In.Parent == Array && In.isFollowed();
    });
  }

  bool anyMoves(const Bases &Targets) const {
    return any_of(Targets, [&](const Base &Target) {
      if (Target.Is == Base::Kind::Copied)
        return holdsFollowed(Target.Array);
      return Target.Is == Base::Kind::Input ? mayMove(Target.Array, Inputs)
                                            : Target.Object != nullptr;
    });
  }

  bool holdsMoving(const Value *Pointer) const {
    return any_of(Pointers.of(Pointer), [&](const Base &Source) {
      // Regions.cpp knows the offsets within the closure.
      if (Source.Is == Base::Kind::Input)
        return Source.Array != Input::Closure && holdsFollowed(Source.Array);
      return anyMoves(Pointers.contentsOf(Source));
    });
  }

  bool isLocal(const Value *Pointer) const {
    return all_of(Pointers.of(Pointer), [](const Base &Target) {
      return Target.Is == Base::Kind::Private;
    });
  }

  bool isHarmless(const Instruction &I, const llvm::Use &Operand) const {
    // Calls have sites for their arguments, or were refused.
    if (isa<LoadInst, GetElementPtrInst, PHINode, SelectInst, FreezeInst,
            CallBase, ICmpInst>(I))
      return true;
    if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      if (Operand.getOperandNo() == StoreInst::getPointerOperandIndex() ||
          isLocal(Store->getPointerOperand()))
        return true;
    } else if (I.isAtomic() && Operand.getOperandNo() == 0) {
      return true;
    }
    if (isa<PtrToIntInst>(I) && all_of(I.users(), [](const User *Next) {
          return pointerPair(*cast<Instruction>(Next)).has_value();
        }))
      return true;
    return !anyMoves(Pointers.of(Operand));
  }

  const std::vector<Input> &Inputs;
  const PointsTo &Pointers;
  RefusalCollector &Out;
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
                  copyMarkerKind(*User) == Use::Read ||
                  isHeldReducerNote(*User);
         });
}

} // namespace

std::vector<Relation> findRelations(Function &F, InputTable &Table,
                                    const PointsTo &Pointers,
                                    ScalarEvolution &Evolution) {
  const auto StartOf = [&](Value *Pointer) {
    return Evolution.getPointerBase(Evolution.getSCEV(Pointer));
  };
  std::vector<Relation> Found;
  for (Instruction &I : instructions(F)) {
    const auto Pair = pointerPair(I);
    if (!Pair || StartOf(Pair->first) == StartOf(Pair->second))
      continue;
    Relation New{&I, Pair->first, Pair->second, {}};
    for (const Value *Side : {New.One, New.Other})
      for (const Base &Target : Pointers.of(Side))
        if (Target.Is == Base::Kind::Input &&
            !is_contained(New.Arrays, Target.Array))
          New.Arrays.push_back(Target.Array);

    const auto MayBeNull = [&](const Value *Side) {
      return is_contained(Pointers.of(Side), Base{Base::Kind::Null});
    };
    for (const unsigned Array : New.Arrays)
      Table.Inputs[Array].IsComparedWithNull |=
          MayBeNull(New.One) || MayBeNull(New.Other);
    const bool IsNullTest = isa<ConstantPointerNull>(New.One) ||
                            isa<ConstantPointerNull>(New.Other);
    if (!IsNullTest &&
        (New.Arrays.size() > 1 ||
         (New.Arrays.size() == 1 && Table.Inputs[New.Arrays[0]].IsIndirect)))
      Found.push_back(std::move(New));
  }
  return Found;
}

bool mayMove(unsigned Pointer, const std::vector<Input> &Inputs) {
  const Input &In = Inputs[Pointer];
  // A loaded pointer may be the very one that another input is.
  return In.isFollowed() || any_of(Inputs, [&](const Input &Sibling) {
           return Sibling.Parent == In.Parent && Sibling.isFollowed() &&
                  (Sibling.IsIndirect || In.IsIndirect);
         });
}

void checkEscapes(Function &F, const InputTable &Table,
                  const PointsTo &Pointers, RefusalCollector &Out) {
  EscapeChecker Checker(Table, Pointers, Out);
  for (const Instruction &I : instructions(F))
    Checker.visit(I);
}

bool mayChangeOrExposeItself(Function &F) {
  SmallPtrSet<const Value *, 8> Seen;
  return !isOnlyRead(*F.getArg(0), Seen);
}

} // namespace apollo
