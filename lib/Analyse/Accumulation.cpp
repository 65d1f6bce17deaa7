#include "Analyse/Accumulation.h"

#include "IR/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace apollo {
namespace {

using Instructions = SetVector<const Instruction *>;

/// Adds all that a branch decides: what runs before its ways meet, and the phis
/// there. If they never meet, that is all that follows.
void addControlled(const Instruction &Branch, const PostDominatorTree &Joins,
                   Instructions &Derived) {
  const DomTreeNode *Node = Joins.getNode(Branch.getParent())->getIDom();
  const BasicBlock *Join = Node != nullptr ? Node->getBlock() : nullptr;
  SetVector<const BasicBlock *> Ways(succ_begin(&Branch), succ_end(&Branch));
  for (std::size_t Next = 0; Next < Ways.size(); ++Next) {
    const BasicBlock *Block = Ways[Next];
    for (const Instruction &I : *Block)
      if (Block != Join || isa<PHINode>(I))
        Derived.insert(&I);
    if (Block != Join)
      Ways.insert(succ_begin(Block), succ_end(Block));
  }
}

/// `Start` first. With `Joins`, also through the branches that it decides.
Instructions derivedFrom(const Instruction &Start,
                         const PostDominatorTree *Joins = nullptr) {
  Instructions Derived;
  Derived.insert(&Start);
  for (std::size_t Next = 0; Next < Derived.size(); ++Next) {
    const Instruction *I = Derived[Next];
    if (Joins != nullptr && I->isTerminator() && I->getNumSuccessors() > 1)
      addControlled(*I, *Joins, Derived);
    for (const User *Later : I->users())
      Derived.insert(cast<Instruction>(Later));
  }
  return Derived;
}

iterator_range<const llvm::Use *> choicesOf(const Instruction &Choice) {
  return drop_begin(Choice.operands(), isa<SelectInst>(Choice) ? 1 : 0);
}

using Blocks = SetVector<const BasicBlock *>;

/// What runs on one way of a branch until it joins the other. Empty if that has
/// any effect, or another entry.
Blocks detourOf(const BranchInst &Branch, bool Outcome) {
  const BasicBlock *Join = Branch.getSuccessor(Outcome ? 1 : 0);
  Blocks Detour;
  Detour.insert(Branch.getSuccessor(Outcome ? 0 : 1));
  for (std::size_t Next = 0; Next < Detour.size(); ++Next)
    for (const BasicBlock *Later : successors(Detour[Next]))
      if (Later != Join)
        Detour.insert(Later);
  const auto IsOwn = [&](const BasicBlock *Block) {
    return Block == Branch.getParent() || Detour.contains(Block);
  };
  const bool IsPure = all_of(Detour, [&](const BasicBlock *Block) {
    return Block != Branch.getParent() && Block != Join && !succ_empty(Block) &&
           all_of(predecessors(Block), IsOwn) &&
           none_of(*Block, std::mem_fn(&Instruction::mayHaveSideEffects));
  });
  return IsPure ? Detour : Blocks();
}

/// Checks that each value derived from a total is that total and some terms.
class Chain {
public:
  Chain(const Accumulator &Total, const LoadInst &Before)
      : Total(Total), Derived(derivedFrom(Before)) {
    for (const Instruction *I : Derived)
      if (const auto *Branch = dyn_cast<BranchInst>(I);
          Branch != nullptr && isExtreme() &&
          (notePicks(*Branch, true) || notePicks(*Branch, false)))
        Picks.insert(&Branch->getOperandUse(0));
  }

  bool has(const Value *V) const {
    return isa<Instruction>(V) && Derived.contains(cast<Instruction>(V));
  }

  const Instruction *
  findMisuse(function_ref<bool(const StoreInst &)> IsResult) const {
    for (const Instruction *I : drop_begin(Derived)) {
      const auto *Store = dyn_cast<StoreInst>(I);
      if (Store != nullptr ? !IsResult(*Store) : !keepsTotal(*I))
        return I;
    }
    return nullptr;
  }

private:
  bool isExtreme() const {
    return Total.Combines == Combiner::Minimum ||
           Total.Combines == Combiner::Maximum;
  }

  /// Whether the total could be it, whatever it was before.
  bool isTotalOrAbsorbing(const Value *V) const {
    if (has(V) || isa<PoisonValue>(V))
      return true;
    const auto *Number = dyn_cast<ConstantInt>(V);
    if (Number == nullptr)
      return false;
    return Total.Combines == Combiner::BitOr
               ? Number->isMinusOne()
               : Number->isZero() && (Total.Combines == Combiner::BitAnd ||
                                      Total.Combines == Combiner::Times);
  }

  bool keepsTotal(const Instruction &I) const {
    // The selects and branches that use a test are checked.
    if (isExtreme() && I.getType()->isIntegerTy(1))
      return isa<CmpInst>(I) || match(&I, m_LogicalOp());
    if (isa<BranchInst>(I))
      return Picks.contains(&I.getOperandUse(0));
    if (isa<SelectInst>(I) && has(I.getOperand(0)))
      return picksExtreme(cast<SelectInst>(I));
    if (isa<PHINode, SelectInst, FreezeInst>(I))
      return all_of(choicesOf(I), [&](const llvm::Use &Way) {
        return isTotalOrAbsorbing(Way) || Picks.contains(&Way);
      });
    if (isa<FPExtInst, FPTruncInst>(I) ||
        (isa<SExtInst, ZExtInst, TruncInst>(I) && !isExtreme()))
      return I.getType()->getPrimitiveSizeInBits() >=
             Total.Number->getPrimitiveSizeInBits();
    return count_if(I.operand_values(),
                    [&](const Value *V) { return has(V); }) == 1 &&
           combines(I);
  }

  bool combines(const Instruction &I) const {
    const auto Is = [&](auto... Codes) {
      return is_contained({Codes...}, I.getOpcode());
    };
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    const auto Calls = [&](auto... Names) {
      return Call != nullptr &&
             is_contained({Names...}, Call->getIntrinsicID());
    };
    const bool IsLeft = has(I.getOperand(0));
    switch (Total.Combines) {
    case Combiner::Plus:
      return Is(Instruction::Add, Instruction::FAdd) ||
             (IsLeft && Is(Instruction::Sub, Instruction::FSub)) ||
             (Calls(Intrinsic::fmuladd, Intrinsic::fma) &&
              has(I.getOperand(2)));
    case Combiner::Times:
      return Is(Instruction::Mul, Instruction::FMul) ||
             I.getOpcode() == Instruction::FNeg ||
             (IsLeft && Is(Instruction::Shl, Instruction::FDiv)) ||
             match(&I, m_Neg(m_Value()));
    case Combiner::BitAnd:
      return Is(Instruction::And);
    case Combiner::BitOr:
      return Is(Instruction::Or);
    case Combiner::BitXor:
      return Is(Instruction::Xor);
    case Combiner::Minimum:
      return Calls(Intrinsic::minnum,
                   Total.IsSigned ? Intrinsic::smin : Intrinsic::umin);
    case Combiner::Maximum:
      return Calls(Intrinsic::maxnum,
                   Total.IsSigned ? Intrinsic::smax : Intrinsic::umax);
    default:
      return false;
    }
  }

  bool picksExtreme(const SelectInst &Choice) const {
    const bool TakesIfTrue = has(Choice.getFalseValue());
    const Value *Best = Choice.getOperand(TakesIfTrue ? 2 : 1);
    const Value *Candidate = Choice.getOperand(TakesIfTrue ? 1 : 2);
    return isExtreme() && has(Best) && !has(Candidate) &&
           meansBetter(Choice.getCondition(), TakesIfTrue, Candidate, Best);
  }

  /// Whether all that the branch decides is to take a better candidate, as in
  /// `if (x[i] < least && is_fluid[i]) least = x[i]`.
  bool notePicks(const BranchInst &Branch, bool Outcome) {
    const Blocks Detour = detourOf(Branch, Outcome);
    SetVector<const llvm::Use *> Found;
    for (const PHINode &Phi : Branch.getSuccessor(Outcome ? 1 : 0)->phis()) {
      const Value *Best = Phi.getIncomingValueForBlock(Branch.getParent());
      const std::size_t First = Found.size();
      for (const llvm::Use &Way : Phi.incoming_values())
        if (Detour.contains(Phi.getIncomingBlock(Way)))
          Found.insert(&Way);
      for (std::size_t Next = First; Next < Found.size(); ++Next) {
        const Value *V = *Found[Next];
        const auto *Choice = dyn_cast<Instruction>(V);
        if (V == Best)
          continue;
        if (has(V) && Detour.contains(Choice->getParent()) &&
            (isa<PHINode>(V) ||
             (isa<SelectInst>(V) && !has(Choice->getOperand(0)))))
          for (const llvm::Use &Way : choicesOf(*Choice))
            Found.insert(&Way);
        else if (!has(Best) || has(V) ||
                 !meansBetter(Branch.getCondition(), Outcome, V, Best))
          return false;
      }
    }
    Picks.insert(Found.begin(), Found.end());
    return !Detour.empty();
  }

  /// Whether the test has that outcome if the candidate is better than the best
  /// so far, and if what does not depend on the total allows it.
  bool meansBetter(const Value *Test, bool Outcome, const Value *Candidate,
                   const Value *Best) const {
    const Value *One = nullptr;
    const Value *Other = nullptr;
    if (Outcome ? match(Test, m_LogicalAnd(m_Value(One), m_Value(Other)))
                : match(Test, m_LogicalOr(m_Value(One), m_Value(Other))))
      return has(One) != has(Other) &&
             meansBetter(has(One) ? One : Other, Outcome, Candidate, Best);
    const auto *Compare = dyn_cast<CmpInst>(Test);
    if (Compare == nullptr)
      return false;
    CmpInst::Predicate Holds =
        Outcome ? Compare->getPredicate() : Compare->getInversePredicate();
    if (Compare->getOperand(0) == Best && Compare->getOperand(1) == Candidate)
      Holds = CmpInst::getSwappedPredicate(Holds);
    else if (Compare->getOperand(0) != Candidate ||
             Compare->getOperand(1) != Best)
      return false;
    if (Total.Combines == Combiner::Maximum)
      Holds = CmpInst::getSwappedPredicate(Holds);
    return is_contained(
        {CmpInst::FCMP_OLT, CmpInst::FCMP_ULT,
         Total.IsSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT},
        CmpInst::getStrictPredicate(Holds));
  }

  const Accumulator &Total;
  Instructions Derived;
  /// The tests and the candidates of the branches that pick an extreme.
  SmallPtrSet<const llvm::Use *, 8> Picks;
};

/// As in `if (x[i] < 0) error = 1`, under an operator for which twice is once.
bool onlySetsOneConstant(const Accumulator &Total, const LoadInst *Before,
                         const StoreInst &After) {
  if (is_contained({Combiner::Plus, Combiner::Times, Combiner::BitXor},
                   Total.Combines))
    return false;
  SetVector<const Value *> Sources;
  Sources.insert(After.getValueOperand());
  unsigned Constants = 0;
  for (std::size_t Next = 0; Next < Sources.size(); ++Next) {
    const Value *V = Sources[Next];
    if (isa<PHINode, SelectInst>(V))
      for (const Value *Way : choicesOf(*cast<Instruction>(V)))
        Sources.insert(Way);
    else if (V != Before && (!isa<Constant>(V) || ++Constants > 1))
      return false;
  }
  return Before == nullptr ||
         all_of(derivedFrom(*Before), [&](const Instruction *I) {
           return I == &After || Sources.contains(I);
         });
}

/// Whether `&&` stays false, or `||` true, whatever the iteration finds.
bool staysDecided(const Accumulator &Total, LoadInst &Before,
                  StoreInst &After) {
  const bool Decided = Total.Combines == Combiner::Or;
  ValueToValueMapTy Copies;
  Function *Trial = CloneFunction(Before.getFunction(), Copies);
  Copies[&Before]->replaceAllUsesWith(
      Before.getType()->isIntegerTy()
          ? ConstantInt::get(Before.getType(), Decided ? 1 : 0)
          : ConstantFP::get(Before.getType(), Decided ? 1 : 0));
  FunctionPasses().run(*Trial, "sccp,instsimplify,simplifycfg,sccp");
  const bool Stays = all_of(instructions(Trial), [&](const Instruction &I) {
    if (!isa<StoreInst>(I) || I.getOperand(1) != After.getPointerOperand())
      return true;
    const auto *Result = dyn_cast<Constant>(I.getOperand(0));
    return Result != nullptr && Result->isZeroValue() != Decided;
  });
  Trial->eraseFromParent();
  return Stays;
}

/// These skip their right operand, so the total may decide what is computed.
const Instruction *findLogicalMisuse(const Accumulator &Total, LoadInst &Before,
                                     StoreInst &After) {
  const PostDominatorTree Joins(*Before.getFunction());
  for (const Instruction *I : derivedFrom(Before, &Joins))
    if (I != &After && I->mayHaveSideEffects() && !I->isLifetimeStartOrEnd())
      return I;
  return staysDecided(Total, Before, After) ? nullptr : &After;
}

/// Whether it stores where the load read, and no store to another element,
/// which may be the same, comes between.
bool updatesInPlace(const LoadInst &Load, const StoreInst &Store,
                    const MemoryUses &Elements) {
  return Store.getPointerOperand() == Load.getPointerOperand() &&
         Store.getValueOperand()->getType() == Load.getType() &&
         Store.getParent() == Load.getParent() && Load.comesBefore(&Store) &&
         none_of(Elements.Writes, [&](const MemoryUse &Other) {
           return Other.At->getParent() == Load.getParent() &&
                  Load.comesBefore(Other.At) && Other.At->comesBefore(&Store) &&
                  Other.Pointer != Load.getPointerOperand();
         });
}

} // namespace

const Instruction *findMisuse(const Accumulator &Total, LoadInst *Before,
                              StoreInst &After) {
  if (onlySetsOneConstant(Total, Before, After))
    return nullptr;
  if (Before == nullptr)
    return &After;
  if (Total.Combines == Combiner::And || Total.Combines == Combiner::Or)
    return findLogicalMisuse(Total, *Before, After);
  const Chain Updates(Total, *Before);
  if (!Updates.has(After.getValueOperand()))
    return &After;
  return Updates.findMisuse(
      [&](const StoreInst &Store) { return &Store == &After; });
}

const Instruction *findMisuse(const Accumulator &Total,
                              const MemoryUses &Elements) {
  if (Elements.Escape != nullptr)
    return Elements.Escape;
  SmallPtrSet<const Instruction *, 8> Updates;
  for (const MemoryUse &Read : Elements.Reads) {
    const auto *Load = dyn_cast<LoadInst>(Read.At);
    if (Load == nullptr || Load->getType() != Total.Number)
      return Read.At;
    if (const Instruction *Misuse =
            Chain(Total, *Load).findMisuse([&](const StoreInst &Store) {
              return updatesInPlace(*Load, Store, Elements) &&
                     Updates.insert(&Store).second;
            }))
      return Misuse;
  }
  for (const MemoryUse &Write : Elements.Writes)
    if (!Updates.contains(Write.At))
      return Write.At;
  return nullptr;
}

} // namespace apollo
