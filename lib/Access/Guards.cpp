// SymbolicEvaluator: the conditions under which a block runs.
//
// After a loop, a guard may still name the loop's counter. It then reads "for
// some iteration", namely the last.
#include "Access/SymbolicEvaluator.h"
#include "Normalise/Paths.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace apollo {

Guard SymbolicEvaluator::guard(const BasicBlock *Block) {
  if (const auto Known = Guards.find(Block); Known != Guards.end())
    return Known->second;
  const Guard Derived = deriveGuard(Block);
  return Guards[Block] = Derived;
}

Guard SymbolicEvaluator::deriveGuard(const BasicBlock *Block) {
  if (Block->isEntryBlock())
    return {};
  const Loop *Within = Loops.getLoopFor(Block);
  const bool IsHeader = Loops.isLoopHeader(Block);

  if (!IsHeader) {
    const auto *Above = Dominators.getNode(Block)->getIDom();
    while (Loops.getLoopFor(Above->getBlock()) != Within)
      Above = Above->getIDom();
    if (isUnavoidable(Above->getBlock(), Block, Within))
      return guard(Above->getBlock());
  }

  std::optional<Guard> Reached;
  for (const BasicBlock *From : predecessors(Block)) {
    if (IsHeader && Within->contains(From))
      continue;
    const Guard Edge = edgeGuard(From, Block);
    Reached = Reached ? either(*Reached, Edge) : Edge;
  }
  if (IsHeader && !count(Within).IsExact)
    return both(Reached.value_or(Guard{}), Terms.maybe());
  return Reached.value_or(Guard{});
}

Guard SymbolicEvaluator::edgeGuard(const BasicBlock *From,
                                   const BasicBlock *To) {
  return both(guard(From), edgeCondition(From, To));
}

Term SymbolicEvaluator::edgeCondition(const BasicBlock *From,
                                      const BasicBlock *To) {
  if (From->getUniqueSuccessor() != nullptr)
    return Terms.constant(1);

  if (const auto *Branch = dyn_cast<BranchInst>(From->getTerminator())) {
    const Loop *L = Loops.getLoopFor(From);
    if (L != nullptr && L->getExitingBlock() == From && count(L).IsExact) {
      const Term Counter = count(L).Counter;
      const Term Stays = Terms.make(Op::Less, Counter, Counter->Operands[0]);
      return L->contains(To) ? Stays : Terms.negate(Stays);
    }
    const Term Condition = value(Branch->getCondition());
    return Branch->getSuccessor(0) == To ? Condition : Terms.negate(Condition);
  }

  const auto *Switch = dyn_cast<SwitchInst>(From->getTerminator());
  if (Switch == nullptr)
    return Terms.maybe();
  const bool IsDefault = Switch->getDefaultDest() == To;
  Term Matches = Terms.constant(0);
  for (const auto &Case : Switch->cases())
    if ((Case.getCaseSuccessor() == To) != IsDefault)
      Matches = Terms.make(
          Op::Either, Matches,
          Terms.make(Op::Equal, value(Switch->getCondition()),
                     value(const_cast<ConstantInt *>(Case.getCaseValue()))));
  return IsDefault ? Terms.negate(Matches) : Matches;
}

Term SymbolicEvaluator::arrivesFrom(const BasicBlock *From,
                                    const BasicBlock *To) {
  return conjunction(edgeGuard(From, To), guard(To));
}

Guard SymbolicEvaluator::both(Guard Known, Term Condition) {
  if (Condition->Kind == Op::Both)
    return both(both(std::move(Known), Condition->Operands[0]),
                Condition->Operands[1]);
  if (Condition->constant() != 1 && !is_contained(Known, Condition))
    Known.insert(
        partition_point(Known,
                        [&](Term T) { return T->Serial < Condition->Serial; }),
        Condition);
  return Known;
}

Guard SymbolicEvaluator::either(const Guard &One, const Guard &Other) {
  Guard Common;
  copy_if(One, std::back_inserter(Common),
          [&](Term T) { return is_contained(Other, T); });
  const Term Left = conjunction(One, Common);
  const Term Right = conjunction(Other, Common);
  if (Left == Terms.negate(Right))
    return Common;
  return both(Common, Terms.make(Op::Either, Left, Right));
}

Term SymbolicEvaluator::conjunction(const Guard &Conditions,
                                    const Guard &Implied) {
  Term All = Terms.constant(1);
  for (const Term Condition : Conditions)
    if (!is_contained(Implied, Condition))
      All = Terms.make(Op::Both, All, Condition);
  return All;
}

} // namespace apollo
