#include "Access/PointsTo.h"

#include "Normalise/Inputs.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace apollo {
namespace {

/// A loop such as `p = p->next` goes one level deeper in each round.
constexpr unsigned DeepestNesting = 6;

unsigned depthOf(unsigned Array, const InputTable &Table) {
  const Input &In = Table.Inputs[Array];
  return In.IsIndirect && In.Parent ? depthOf(*In.Parent, Table) + 1 : 0;
}

} // namespace

PointsTo::PointsTo(const Function &F, InputTable &Table) : Table(Table) {
  while (std::exchange(Changed, false))
    for (const Instruction &I : instructions(F))
      visit(I);
}

Bases PointsTo::of(const Value *Pointer) const {
  while (const auto *Address = dyn_cast<GEPOperator>(Pointer))
    Pointer = Address->getPointerOperand();
  if (isa<PHINode, SelectInst, LoadInst, FreezeInst>(Pointer))
    return Known.lookup(Pointer);
  if (const auto Number = Table.find(Pointer))
    return {{Base::Kind::Input, *Number}};
  if (isa<ConstantPointerNull, UndefValue>(Pointer))
    return {{Base::Kind::Null}};
  if (isPrivate(Pointer))
    return {{Base::Kind::Private, 0, Pointer}};
  return {{Base::Kind::Unknown, 0, Pointer}};
}

void PointsTo::visit(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    if (Store->getValueOperand()->getType()->isPointerTy())
      storeTo(Store->getPointerOperand(), of(Store->getValueOperand()));
  } else if (const auto *Copy = dyn_cast<MemTransferInst>(&I)) {
    for (const Base &Source : of(Copy->getRawSource()))
      storeTo(Copy->getRawDest(),
              Source.Is == Base::Kind::Input
                  ? Bases{{Base::Kind::Copied, Source.Array}}
                  : contentsOf(Source));
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    if (!isa<IntrinsicInst>(Call) && !isMarker(*Call))
      for (const Value *Argument : Call->args())
        if (Argument->getType()->isPointerTy())
          storeTo(Argument, {{Base::Kind::Unknown}});
  } else if (!I.getType()->isPointerTy()) {
    return;
  } else if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    const Bases Loaded = loadedFrom(of(Load->getPointerOperand()));
    add(Known[&I], Loaded);
  } else if (isa<PHINode, SelectInst, FreezeInst>(I)) {
    for (const Value *Arm : I.operands()) {
      const Bases Reached = Arm->getType()->isPointerTy() ? of(Arm) : Bases{};
      add(Known[&I], Reached);
    }
  }
}

Bases PointsTo::loadedFrom(const Bases &Sources) {
  Bases Loaded;
  for (const Base &Source : Sources) {
    if (Source.Is == Base::Kind::Private)
      Loaded.append(contentsOf(Source));
    else if (Source.Is != Base::Kind::Input)
      Loaded.push_back(Source);
    else if (depthOf(Source.Array, Table) < DeepestNesting)
      Loaded.push_back({Base::Kind::Input, Table.pointersIn(Source.Array)});
    else
      Loaded.push_back({Base::Kind::Chased});
  }
  return Loaded;
}

void PointsTo::storeTo(const Value *Pointer, const Bases &Stored) {
  for (const Base &Target : of(Pointer))
    if (Target.Is == Base::Kind::Private && isa<AllocaInst>(Target.Object))
      add(Contents[Target.Object], Stored);
}

void PointsTo::add(Bases &To, const Bases &More) {
  for (const Base &New : More) {
    if (is_contained(To, New))
      continue;
    To.push_back(New);
    Changed = true;
  }
}

} // namespace apollo
