#include "Analyse/Sites.h"

#include "Analyse/Inputs.h"
#include "Analyse/Polynomial.h"
#include "Analyse/Symboliser.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

class Collector {
public:
  Collector(Symboliser &Symbols, TermPool &Terms, Refuser &Out)
      : Symbols(Symbols), Terms(Terms), Out(Out) {}

  void visit(Instruction &I) {
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      add(I, Use::Read, Load->getPointerOperand(), sizeOf(I, Load));
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      add(I, Use::Write, Store->getPointerOperand(),
          sizeOf(I, Store->getValueOperand()));
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      add(I, Use::Write, I.getOperand(0), sizeOf(I, I.getOperand(1)));
    } else if (const auto Kind = shadowKind(I)) {
      add(I, *Kind, I.getOperand(0), Symbols.value(I.getOperand(1)));
    } else if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
      const Term Size = Symbols.value(Call->getLength());
      add(I, Use::Write, Call->getRawDest(), Size);
      if (auto *Copy = dyn_cast<MemTransferInst>(Call))
        add(I, Use::Read, Copy->getRawSource(), Size);
    }
  }

  std::vector<Site> Sites;

private:
  Term sizeOf(const Instruction &I, const Value *Moved) {
    return Terms.constant(
        static_cast<std::int64_t>(I.getDataLayout()
                                      .getTypeStoreSize(Moved->getType())
                                      .getKnownMinValue()));
  }

  void add(Instruction &I, Use Kind, Value *Pointer, Term Size) {
    const std::vector<Pointee> Targets = Symbols.pointees(Pointer);
    for (const Pointee &Target : Targets) {
      if (Target.Base == Pointee::Kind::Unknown)
        refuseUnknown(I, Pointer);
      if (Target.Base != Pointee::Kind::Input)
        continue;

      Site New{{Kind, Target.Array, Target.Offset, Size,
                Symbols.guard(I.getParent())},
               &I,
               shadowKind(I).has_value(),
               Targets.size() > 1};
      for (const Term Condition : Target.Conditions)
        New.Conditions = Symbols.both(New.Conditions, Condition);
      // A value from the last iteration of a loop is bounded by all of them.
      if (!Symbols.isInScope(New.terms(), I.getParent()))
        New.Conditions = Symbols.both(New.Conditions, Terms.maybe());
      Sites.push_back(std::move(New));
    }
  }

  void refuseUnknown(const Instruction &I, const Value *Pointer) {
    // Globals were refused by name.
    if (isa<GlobalValue>(getUnderlyingObject(Pointer, /*MaxLookup=*/0)))
      return;
    Out.refuse(&I,
               "it follows a pointer that cannot be traced to a capture, such "
               "as one loaded from an array",
               "capture the pointer itself, or use one flat array");
  }

  Symboliser &Symbols;
  TermPool &Terms;
  Refuser &Out;
};

} // namespace

std::vector<Site> collectSites(Function &F, Symboliser &Symbols,
                               TermPool &Terms, Refuser &Out) {
  Collector Found(Symbols, Terms, Out);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      Found.visit(I);
  return std::move(Found.Sites);
}

std::optional<std::int64_t> distance(const Access &Earlier,
                                     const Access &Later) {
  if (Earlier.Array != Later.Array || !Earlier.isBounded() ||
      !Later.isBounded())
    return std::nullopt;
  if (Earlier.Offset == Later.Offset)
    return 0;
  return (Polynomial::of(Later.Offset) - Polynomial::of(Earlier.Offset))
      .constant();
}

bool covers(const Access &Outer, const Access &Inner) {
  const auto Start = distance(Outer, Inner);
  const auto OuterSize = Outer.Size->constant();
  const auto InnerSize = Inner.Size->constant();
  if (Start == 0 && Outer.Size == Inner.Size)
    return true;
  return Start && OuterSize && InnerSize && *Start >= 0 &&
         *Start <= *OuterSize - *InnerSize;
}

} // namespace apollo
