#include "Optimise/Totals.h"

#include "Optimise/Rows.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace apollo {
namespace {

/// What a row computes from the value that a total had before the iteration.
using Dependents = SmallSetVector<Value *, 8>;

Dependents dependentsOf(PHINode &Total, const Loop &Row) {
  Dependents Found;
  Found.insert(&Total);
  for (std::size_t Next = 0; Next < Found.size(); ++Next)
    for (User *Reader : Found[Next]->users())
      if (Row.contains(cast<Instruction>(Reader)))
        Found.insert(Reader);
  return Found;
}

/// The comparison in `Candidate < Best`, or in that and any other condition.
const FCmpInst *comparisonIn(Value *Condition, const Dependents &Chain) {
  Value *One = nullptr;
  Value *Other = nullptr;
  if (!match(Condition, m_LogicalAnd(m_Value(One), m_Value(Other))))
    return dyn_cast<FCmpInst>(Condition);
  if (Chain.contains(One) == Chain.contains(Other))
    return nullptr;
  return dyn_cast<FCmpInst>(Chain.contains(One) ? One : Other);
}

/// Whether it is `Candidate Wins Best ? Candidate : Best`.
bool keepsWinner(SelectInst &Choice, CmpInst::Predicate Wins,
                 const Dependents &Chain) {
  const FCmpInst *Test = comparisonIn(Choice.getCondition(), Chain);
  const Value *Candidate = Choice.getTrueValue();
  const Value *Best = Choice.getFalseValue();
  if (Test == nullptr || Test->hasNoInfs() || Choice.hasNoInfs() ||
      Chain.contains(Choice.getTrueValue()))
    return false;
  return (Test->getPredicate() == Wins && Test->getOperand(0) == Candidate &&
          Test->getOperand(1) == Best) ||
         (Test->getSwappedPredicate() == Wins && Test->getOperand(0) == Best &&
          Test->getOperand(1) == Candidate);
}

/// Whether each value in the chain is the best of the total and of candidates
/// that do not depend on it.
bool isExtreme(const PHINode &Total, CmpInst::Predicate Wins,
               const Dependents &Chain) {
  const auto IsInChain = [&](Value *V) { return Chain.contains(V); };
  return all_of(drop_begin(Chain), [&](Value *Step) {
    // The choices that use a condition say whether it is a right one.
    if (isa<FCmpInst>(Step) || match(Step, m_LogicalAnd()))
      return true;
    if (Step->getType() != Total.getType())
      return false;
    if (auto *Join = dyn_cast<PHINode>(Step))
      return Join->getParent() != Total.getParent() && !Join->hasNoInfs() &&
             all_of(Join->incoming_values(), IsInChain);
    auto *Choice = dyn_cast<SelectInst>(Step);
    if (Choice == nullptr)
      return false;
    if (IsInChain(Choice->getCondition()))
      return keepsWinner(*Choice, Wins, Chain);
    return IsInChain(Choice->getTrueValue()) &&
           IsInChain(Choice->getFalseValue()) && !Choice->hasNoInfs();
  });
}

/// The phis that take `Last` out of the row. Nothing if more of the chain
/// leaves.
std::optional<SmallVector<PHINode *>>
resultsOf(const Dependents &Chain, const Value *Last, const Loop &Row) {
  SmallVector<PHINode *> Results;
  for (Value *Step : Chain) {
    for (User *Reader : Step->users()) {
      if (Row.contains(cast<Instruction>(Reader)))
        continue;
      if (Step != Last)
        return std::nullopt;
      Results.push_back(cast<PHINode>(Reader));
    }
  }
  return Results;
}

void reorderExtreme(PHINode &Total, const Loop &Row) {
  const Dependents Chain = dependentsOf(Total, Row);
  BasicBlock *Latch = Row.getLoopLatch();
  Value *Last = Total.getIncomingValueForBlock(Latch);
  const auto Results = resultsOf(Chain, Last, Row);
  const bool IsLeast = isExtreme(Total, CmpInst::FCMP_OLT, Chain);
  if (Last == &Total || !Chain.contains(Last) || !Results ||
      !(IsLeast || isExtreme(Total, CmpInst::FCMP_OGT, Chain)))
    return;

  Constant *Worst = ConstantFP::getInfinity(Total.getType(), !IsLeast);
  Value *Initial = Total.getIncomingValueForBlock(Row.getLoopPreheader());
  Total.replaceAllUsesWith(Worst);
  IRBuilder<> Builder(Latch->getTerminator());
  auto *Lanes = cast<Instruction>(Builder.CreateBinaryIntrinsic(
      IsLeast ? Intrinsic::minnum : Intrinsic::maxnum, &Total, Last));
  Lanes->setHasNoNaNs(true);
  Lanes->setHasNoSignedZeros(true);
  Total.setIncomingValueForBlock(Row.getLoopPreheader(), Worst);
  Total.setIncomingValueForBlock(Latch, Lanes);

  for (PHINode *Result : *Results) {
    Result->setIncomingValue(0, Lanes);
    Builder.SetInsertPoint(Result->getParent()->getFirstInsertionPt());
    Value *Wins = Builder.CreateFCmp(
        IsLeast ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT, Result, Initial);
    Value *Best = Builder.CreateSelect(Wins, Result, Initial);
    Result->replaceUsesWithIf(Best, [&](const Use &Read) {
      return Read.getUser() != Wins && Read.getUser() != Best;
    });
  }
}

/// Not one with a fused product, which would be free to change too.
void reorderSum(PHINode &Total, Loop &Row) {
  RecurrenceDescriptor Sum;
  if (!RecurrenceDescriptor::isReductionPHI(&Total, &Row, Sum) ||
      Sum.getRecurrenceKind() != RecurKind::FAdd)
    return;
  for (Value *Step : dependentsOf(Total, Row))
    if (isa<FPMathOperator>(Step))
      cast<Instruction>(Step)->setHasAllowReassoc(true);
}

bool carriesFloats(const Loop &Row) {
  return any_of(Row.getHeader()->phis(), [](const PHINode &Carried) {
    return Carried.getType()->isFloatingPointTy();
  });
}

} // namespace

void reorderTotalsInRows(Function &F, FunctionAnalysisManager &Known) {
  for (Loop *Row : rowsIn(F, Known)) {
    if (!isIndependent(*Row) || !Row->isInnermost() || !carriesFloats(*Row))
      continue;
    auto &Dominators = Known.getResult<DominatorTreeAnalysis>(F);
    auto &Loops = Known.getResult<LoopAnalysis>(F);
    simplifyLoop(Row, &Dominators, &Loops, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
    formLCSSA(*Row, Dominators, &Loops, nullptr);
    if (!Row->isLoopSimplifyForm() || !Row->isInnermost() ||
        Row->getExitingBlock() != Row->getLoopLatch() ||
        Row->getExitBlock() == nullptr)
      continue;
    for (PHINode &Total : Row->getHeader()->phis()) {
      if (!Total.getType()->isFloatingPointTy())
        continue;
      reorderSum(Total, *Row);
      reorderExtreme(Total, *Row);
    }
  }
}

} // namespace apollo
