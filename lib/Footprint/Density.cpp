#include "Footprint/Density.h"

#include "Footprint/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace apollo {
namespace {

Term withoutWrap(Term T) {
  return T->Kind == Op::AsSigned || T->Kind == Op::AsUnsigned ? T->Operands[0]
                                                              : T;
}

/// How often the write runs in this loop, given that it runs at all. That turns
/// `max(first, end) - first` into `end - first`.
Polynomial tripCount(Term Counter, const Guard &Conditions) {
  const Term Last = Counter->Operands[0];
  if (none_of(Conditions, [&](Term T) {
        return isLoopTest(T) && T->Operands[0] == Counter;
      }))
    return Polynomial::of(Last, withoutWrap) + Polynomial(1);

  SmallVector<Term> Maxima;
  forEachNode(Last, [&](Term T) {
    if (T->Kind == Op::Max)
      Maxima.push_back(T);
  });
  for (const Term Max : Maxima) {
    const auto Assuming = [&](unsigned Larger) {
      return Polynomial::of(Last, [&](Term T) {
        return T == Max ? T->Operands[Larger] : withoutWrap(T);
      });
    };
    for (const unsigned Larger : {0U, 1U})
      if (Assuming(Larger).constant() == 0)
        return Assuming(1 - Larger);
  }
  return Polynomial::of(Last, withoutWrap);
}

bool runsInEveryIteration(const Access &Write) {
  bool IsRectangular = true;
  forEachNode(Write.terms(), [&](Term T) {
    IsRectangular &= T->Kind != Op::Counter || T->Operands[0]->isInvariant();
  });
  return IsRectangular && all_of(Write.Conditions, [](Term T) {
           return T->isInvariant() || isLoopTest(T);
         });
}

} // namespace

bool isDense(const Access &Write) {
  if (!Write.isBounded() || !Write.Size->isInvariant() ||
      !runsInEveryIteration(Write))
    return false;
  auto Strides = Polynomial::of(Write.Offset, withoutWrap).strides();
  if (!Strides)
    return false;

  // Each variable in turn must step over just what the earlier ones covered.
  // The forall's own trip count is unknown, so its index comes last.
  Polynomial Covered = Polynomial::of(Write.Size, withoutWrap);
  while (!Strides->empty()) {
    const auto Next = find_if(*Strides, [&](const auto &Entry) {
      const auto &[Variable, Stride] = Entry;
      return (Variable->Kind == Op::Counter || Strides->size() == 1) &&
             (Stride == Covered || Stride == -Covered);
    });
    if (Next == Strides->end())
      return false;
    if (Next->first->Kind == Op::Counter)
      Covered = Covered * tripCount(Next->first, Write.Conditions);
    Strides->erase(Next);
  }
  return true;
}

} // namespace apollo
