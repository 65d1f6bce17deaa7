// Closed forms for offsets and guards, over mathematical integers. They become
// the terms of include/apollo/detail/footprint.hpp.
#pragma once

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/ConstantRange.h"

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <tuple>

namespace apollo {

enum class Op : std::uint8_t {
  Constant,
  Index,   ///< Of the forall.
  Counter, ///< Iterations of an inner loop so far; the operand is its last.
  Input,
  Maybe, ///< A condition on data.
  Data,  ///< An integer that only the running kernel knows.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
  Less,
  LessEqual,
  Equal,
  NotEqual,
  Both,
  Either,
  Choose,
  AsSigned,   ///< (value, bits)
  AsUnsigned, ///< (value, bits)
};

struct TermNode;
/// Equal terms of one pool are the same pointer.
using Term = const TermNode *;

struct TermNode {
  Op Kind;
  llvm::SmallVector<Term, 3> Operands;
  unsigned Number; ///< Of a counter or an input.
  unsigned Serial; ///< Orders terms the same way in every run.
  llvm::ConstantRange Range;
  std::uint32_t Kinds; ///< A bit for each kind of node in the term.

  bool has(Op Wanted) const {
    return (Kinds >> static_cast<unsigned>(Wanted) & 1U) != 0;
  }
  /// The same in all iterations, and known at launch.
  bool isInvariant() const {
    return !has(Op::Index) && !has(Op::Counter) && !has(Op::Maybe) &&
           !has(Op::Data);
  }
  std::optional<std::int64_t> constant() const;
};

/// Whether it is `counter < last`, which holds in the body of a `for` loop.
inline bool isLoopTest(Term T) {
  return T->Kind == Op::Less && T->Operands[0]->Kind == Op::Counter &&
         T->Operands[0]->Operands[0] == T->Operands[1];
}

/// Visits each node once, operands first.
void forEachNode(llvm::ArrayRef<Term> Roots,
                 llvm::function_ref<void(Term)> Visit);

/// Makes terms, folding and simplifying as it goes. An operation on Data gives
/// Data, and a comparison with it a new Maybe.
class TermPool {
public:
  static constexpr unsigned Bits = 128;

  Term constant(std::int64_t Value);
  Term index(unsigned Width, bool IsSigned);
  Term counter(Term Last);
  Term input(unsigned Number, unsigned Width);
  Term maybe();
  Term data();

  Term make(Op Kind, Term Left, Term Right);
  Term choose(Term Condition, Term IfTrue, Term IfFalse);
  Term negate(Term Condition);
  Term asSigned(Term Value, unsigned Width);
  Term asUnsigned(Term Value, unsigned Width);

private:
  Term constant(const llvm::APInt &Value);
  Term intern(Op Kind, llvm::ArrayRef<Term> Operands, unsigned Number,
              const llvm::ConstantRange &Range);
  Term simplify(Op Kind, Term Left, Term Right);
  Term simplifySum(Term Left, Term Right);
  Term wrap(Op Kind, Term Value, unsigned Width);

  std::deque<TermNode> Nodes;
  std::map<std::tuple<Op, Term, Term, Term, unsigned>, Term> Known;
  std::map<std::pair<bool, std::uint64_t>, Term> Constants;
  unsigned Counters = 0;
  unsigned Maybes = 0;
};

} // namespace apollo
