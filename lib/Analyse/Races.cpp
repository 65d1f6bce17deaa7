#include "Analyse/Races.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace apollo {
namespace {

bool mayPickOneIteration(const Site &Write, bool IsReadBack) {
  return any_of(Write.Conditions, [&](Term Condition) {
    if (!Condition->has(Op::Index) || isLoopTest(Condition))
      return false;
    // `if (i > 0) sum += x[i]` is far more common than a range of one.
    return Condition->has(Op::Equal) || Write.Offset->has(Op::Counter) ||
           !IsReadBack;
  });
}

/// A counter's bound is among its operands, but not part of the address.
bool movesWithIndex(Term T) {
  if (T->Kind == Op::Counter || !T->has(Op::Index))
    return false;
  return T->Kind == Op::Index || !T->has(Op::Counter) ||
         any_of(T->Operands, movesWithIndex);
}

} // namespace

std::optional<Refusal> findRace(const std::vector<Site> &Sites) {
  for (const Site &Write : Sites) {
    if (Write.Kind == Use::Read || !Write.isBounded() ||
        Write.Offset->has(Op::Maybe) || movesWithIndex(Write.Offset))
      continue;
    const bool DependsOnData =
        any_of(Write.Conditions, [](Term T) { return T->has(Op::Maybe); });
    const bool IsReadBack = any_of(Sites, [&](const Site &Read) {
      return Read.Kind == Use::Read && covers(Write, Read);
    });
    if ((!DependsOnData || IsReadBack) &&
        !mayPickOneIteration(Write, IsReadBack))
      return refusalAt(Write.At,
                       "its iterations are not independent: they store to the "
                       "same place",
                       "give each iteration an element or a local variable of "
                       "its own, or make the loop serial");
  }
  return std::nullopt;
}

} // namespace apollo
