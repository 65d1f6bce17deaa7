// SymbolicEvaluator: what scalar evolution knows about inner loops.
#include "Access/SymbolicEvaluator.h"
#include "Normalise/Inputs.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace apollo {

Term SymbolicEvaluator::evolution(const SCEV *S) {
  if (isa<SCEVCouldNotCompute>(S))
    return Terms.data();
  const auto Width =
      static_cast<unsigned>(Evolution.getTypeSizeInBits(S->getType()));
  if (Width > 64)
    return Terms.data();

  if (const auto *Literal = dyn_cast<SCEVConstant>(S))
    return value(Literal->getValue());
  if (const auto *Opaque = dyn_cast<SCEVUnknown>(S)) {
    const auto *Phi = dyn_cast<PHINode>(Opaque->getValue());
    return Phi != nullptr && Loops.isLoopHeader(Phi->getParent())
               ? Terms.data()
               : value(Opaque->getValue());
  }
  if (const auto *Cast = dyn_cast<SCEVCastExpr>(S)) {
    const Term Operand = evolution(Cast->getOperand());
    const auto From = static_cast<unsigned>(
        Evolution.getTypeSizeInBits(Cast->getOperand()->getType()));
    if (Operand->Kind == Op::Data)
      return Operand;
    if (isa<SCEVZeroExtendExpr>(S))
      return Terms.asUnsigned(Operand, From);
    return isa<SCEVSignExtendExpr>(S) ? signedValue(Operand, From)
                                      : fit(Operand, Width);
  }
  if (const auto *Quotient = dyn_cast<SCEVUDivExpr>(S))
    return applyUnsigned(Op::Div, evolution(Quotient->getLHS()),
                         evolution(Quotient->getRHS()), Width);
  if (const auto *Many = dyn_cast<SCEVNAryExpr>(S);
      Many != nullptr && Width > 1)
    return evolutionOfMany(*Many, Width);
  return Terms.data();
}

Term SymbolicEvaluator::evolutionOfMany(const SCEVNAryExpr &S, unsigned Width) {
  const auto Reduced = [&](Term Exact) {
    return S.hasNoSignedWrap() ? Exact : fit(Exact, Width);
  };
  Term Result = evolution(S.getOperand(0));
  if (const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(&S)) {
    const Term Counter = count(Recurrence->getLoop()).Counter;
    if (Counter == nullptr || !Recurrence->isAffine())
      return Terms.data();
    return Reduced(
        Terms.make(Op::Add, Result,
                   Terms.make(Op::Mul, evolution(S.getOperand(1)), Counter)));
  }

  for (const SCEV *Operand : drop_begin(S.operands())) {
    const Term Next = evolution(Operand);
    switch (S.getSCEVType()) {
    case scAddExpr:
      Result = Terms.make(Op::Add, Result, Next);
      break;
    case scMulExpr:
      Result = Terms.make(Op::Mul, Result, Next);
      break;
    case scSMinExpr:
      Result = Terms.make(Op::Min, Result, Next);
      break;
    case scSMaxExpr:
      Result = Terms.make(Op::Max, Result, Next);
      break;
    case scUMinExpr:
    case scSequentialUMinExpr:
      Result = applyUnsigned(Op::Min, Result, Next, Width);
      break;
    case scUMaxExpr:
      Result = applyUnsigned(Op::Max, Result, Next, Width);
      break;
    default:
      return Terms.data();
    }
  }
  return isa<SCEVAddExpr, SCEVMulExpr>(S) ? Reduced(Result) : Result;
}

/// As in the trip count of `for (p = &x[i]; p < &x[i + n]; ++p)`. Intervals do
/// not see that the addresses cancel, so they would give no useful bound.
bool SymbolicEvaluator::hasMovingAddress(Term T) const {
  bool HasAddress = false;
  forEachNode(T, [&](Term Part) {
    HasAddress |= Part->Kind == Op::Input &&
                  Table.Inputs[Part->Number].Held == Input::Type::Pointer;
  });
  return HasAddress && !T->isInvariant();
}

/// An exit that depends on data can only end the loop earlier than the others.
SymbolicEvaluator::LoopCount SymbolicEvaluator::count(const Loop *L) {
  if (const auto Known = Counts.find(L); Known != Counts.end())
    return Known->second;

  SmallVector<BasicBlock *> Exits;
  L->getExitingBlocks(Exits);
  Term Last = nullptr;
  bool IsExact = true;
  for (const BasicBlock *Exit : Exits) {
    const SCEV *Taken = Evolution.getExitCount(L, Exit);
    SmallVector<const SCEV *> Limits{Taken};
    if (isa<SCEVUMinExpr, SCEVSequentialUMinExpr>(Taken))
      Limits.assign(Taken->operands().begin(), Taken->operands().end());
    for (const SCEV *Limit : Limits) {
      Term Bound = evolution(Limit);
      if (Bound->Kind == Op::Data || hasMovingAddress(Bound)) {
        IsExact = false;
        continue;
      }
      Bound = Terms.asUnsigned(Bound,
                               Evolution.getTypeSizeInBits(Limit->getType()));
      Last = Last != nullptr ? Terms.make(Op::Min, Last, Bound) : Bound;
    }
  }
  return Counts[L] = Last != nullptr ? LoopCount{Terms.counter(Last), IsExact}
                                     : LoopCount{};
}

bool SymbolicEvaluator::isInScope(ArrayRef<Term> Used,
                                  const BasicBlock *Block) const {
  SmallPtrSet<Term, 4> Around;
  for (const Loop *L = Loops.getLoopFor(Block); L != nullptr;
       L = L->getParentLoop())
    Around.insert(Counts.lookup(L).Counter);
  bool InScope = true;
  forEachNode(Used, [&](Term T) {
    InScope &= T->Kind != Op::Counter || Around.contains(T);
  });
  return InScope;
}

} // namespace apollo
