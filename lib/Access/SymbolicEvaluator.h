// Gives closed forms for the values, pointers and guards of normalised IR.
//
// An integer's term is its signed value, and a condition's is 0 or 1. Scalar
// evolution supplies recurrences and trip counts. All else is translated as it
// is written, so that a guard and a subscript share their terms.
#pragma once

#include "Access/PointsTo.h"
#include "Footprint/Footprint.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class BasicBlock;
class BinaryOperator;
class DominatorTree;
class GEPOperator;
class ICmpInst;
class Instruction;
class IntrinsicInst;
class Loop;
class LoopInfo;
class PHINode;
class SCEV;
class SCEVNAryExpr;
class ScalarEvolution;
class Value;
} // namespace llvm

namespace apollo {

/// One of the places that a pointer may point to.
struct Pointee {
  Base Into;
  Term Offset = nullptr;
  Guard Conditions;
};

class SymbolicEvaluator {
public:
  SymbolicEvaluator(TermPool &Terms, InputTable &Table,
                    const PointsTo &Pointers, llvm::DominatorTree &Dominators,
                    llvm::LoopInfo &Loops, llvm::ScalarEvolution &Evolution,
                    bool IndexIsSigned)
      : Terms(Terms), Table(Table), Pointers(Pointers), Dominators(Dominators),
        Loops(Loops), Evolution(Evolution), IndexIsSigned(IndexIsSigned) {}

  Term value(llvm::Value *V);
  std::vector<Pointee> pointees(llvm::Value *Pointer);

  /// Holds whenever the block runs. Without a Maybe, it holds only then.
  Guard guard(const llvm::BasicBlock *Block);
  /// Adds the conjuncts of a condition.
  Guard both(Guard Known, Term Condition);

  /// Whether all counters in the terms are of loops around `Block`.
  bool isInScope(llvm::ArrayRef<Term> Used,
                 const llvm::BasicBlock *Block) const;

private:
  struct LoopCount {
    Term Counter = nullptr; ///< Null if the loop has no known bound.
    bool IsExact = false;
  };

  // Values.cpp
  Term translate(llvm::Value *V);
  Term arithmetic(llvm::BinaryOperator &I);
  Term comparison(llvm::ICmpInst &I);
  Term intrinsic(llvm::IntrinsicInst &I);
  Term merge(llvm::PHINode &Phi);
  Term unknown(unsigned Width);
  Term fit(Term Value, unsigned Width);
  Term signedValue(Term Value, unsigned Width);
  Term applyUnsigned(Op Kind, Term Left, Term Right, unsigned Width);

  // Recurrences.cpp
  Term evolution(const llvm::SCEV *S);
  Term evolutionOfMany(const llvm::SCEVNAryExpr &S, unsigned Width);
  bool hasMovingAddress(Term T) const;
  LoopCount count(const llvm::Loop *L);

  // Pointers.cpp
  std::vector<Pointee> trace(llvm::Value *Pointer);
  std::vector<Pointee> shifted(llvm::Value *Start, Term Offset);
  std::vector<Pointee> unbounded(llvm::Value *Pointer);
  Term offsetOf(llvm::GEPOperator &Address);
  Term address(llvm::Value *Pointer);

  // Guards.cpp
  Guard deriveGuard(const llvm::BasicBlock *Block);
  Guard edgeGuard(const llvm::BasicBlock *From, const llvm::BasicBlock *To);
  Term edgeCondition(const llvm::BasicBlock *From, const llvm::BasicBlock *To);
  Term arrivesFrom(const llvm::BasicBlock *From, const llvm::BasicBlock *To);
  Guard either(const Guard &One, const Guard &Other);
  Term conjunction(const Guard &Conditions, const Guard &Implied = {});

  TermPool &Terms;
  InputTable &Table;
  const PointsTo &Pointers;
  llvm::DominatorTree &Dominators;
  llvm::LoopInfo &Loops;
  llvm::ScalarEvolution &Evolution;
  bool IndexIsSigned;

  llvm::DenseMap<const llvm::Value *, Term> Values;
  llvm::DenseMap<const llvm::Value *, std::vector<Pointee>> Pointees;
  llvm::DenseMap<const llvm::BasicBlock *, Guard> Guards;
  llvm::DenseMap<const llvm::Loop *, LoopCount> Counts;
};

} // namespace apollo
