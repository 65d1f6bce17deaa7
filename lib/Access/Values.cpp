// SymbolicEvaluator: integers and conditions.
#include "Access/SymbolicEvaluator.h"
#include "Normalise/Inputs.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

unsigned widthOf(const Value *V) {
  return V->getType()->isIntegerTy() ? V->getType()->getIntegerBitWidth() : 64;
}

} // namespace

Term SymbolicEvaluator::value(Value *V) {
  if (const Term Known = Values.lookup(V))
    return Known;
  Term Result = Terms.data();
  if (V->getType()->isPointerTy())
    Result = address(V);
  else if (V->getType()->isIntegerTy() && widthOf(V) <= 64)
    Result = translate(V);
  if (Result->Kind == Op::Data)
    Result = unknown(widthOf(V));
  return Values[V] = Result;
}

Term SymbolicEvaluator::translate(Value *V) {
  const unsigned Width = widthOf(V);
  if (const auto *Literal = dyn_cast<ConstantInt>(V))
    return fit(Terms.constant(Literal->getSExtValue()), Width);
  if (isa<Argument>(V))
    return fit(Terms.index(Width, IndexIsSigned), Width);
  if (const auto Number = Table.find(V))
    return fit(Terms.input(*Number, 8 * Table.Inputs[*Number].Size), Width);

  if (auto *Binary = dyn_cast<BinaryOperator>(V))
    return arithmetic(*Binary);
  if (auto *Compare = dyn_cast<ICmpInst>(V))
    return comparison(*Compare);
  if (auto *Call = dyn_cast<IntrinsicInst>(V))
    return intrinsic(*Call);
  if (auto *Phi = dyn_cast<PHINode>(V))
    return Loops.isLoopHeader(Phi->getParent())
               ? evolution(Evolution.getSCEV(Phi))
               : merge(*Phi);
  if (auto *Select = dyn_cast<SelectInst>(V))
    return Terms.choose(value(Select->getCondition()),
                        value(Select->getTrueValue()),
                        value(Select->getFalseValue()));
  if (!isa<ZExtInst, SExtInst, TruncInst, PtrToIntInst, FreezeInst>(V))
    return Terms.data();

  Value *Source = cast<Instruction>(V)->getOperand(0);
  const Term Operand = value(Source);
  if (Operand->Kind == Op::Data)
    return Operand;
  if (isa<ZExtInst>(V))
    return Terms.asUnsigned(Operand, widthOf(Source));
  if (isa<SExtInst>(V))
    return signedValue(Operand, widthOf(Source));
  return widthOf(Source) == Width ? Operand : fit(Operand, Width);
}

Term SymbolicEvaluator::arithmetic(BinaryOperator &I) {
  const unsigned Width = widthOf(&I);
  const Term Left = value(I.getOperand(0));
  const Term Right = value(I.getOperand(1));
  // Signed overflow is undefined, so an `nsw` result needs no reduction.
  const auto Wrapping = [&](Op Kind) {
    const Term Exact = Terms.make(Kind, Left, Right);
    return I.hasNoSignedWrap() && Width > 1 ? Exact : fit(Exact, Width);
  };
  switch (I.getOpcode()) {
  case Instruction::Add:
    return Wrapping(Op::Add);
  case Instruction::Sub:
    return Wrapping(Op::Sub);
  case Instruction::Mul:
    return Wrapping(Op::Mul);
  case Instruction::Shl:
    return Wrapping(Op::Shl);
  case Instruction::SDiv:
    return Terms.make(Op::Div, Left, Right);
  case Instruction::SRem:
    return Terms.make(Op::Rem, Left, Right);
  case Instruction::AShr:
    return Terms.make(Op::Shr, Left, Right);
  case Instruction::UDiv:
    return applyUnsigned(Op::Div, Left, Right, Width);
  case Instruction::URem:
    return applyUnsigned(Op::Rem, Left, Right, Width);
  case Instruction::LShr:
    return applyUnsigned(Op::Shr, Left, Right, Width);
  case Instruction::And:
    return Terms.make(Op::BitAnd, Left, Right);
  case Instruction::Or:
    return Terms.make(Op::BitOr, Left, Right);
  case Instruction::Xor:
    return Terms.make(Op::BitXor, Left, Right);
  default:
    return Terms.data();
  }
}

Term SymbolicEvaluator::comparison(ICmpInst &I) {
  const unsigned Width = widthOf(I.getOperand(0));
  const auto Operand = [&](unsigned Number) {
    const Term Value = value(I.getOperand(Number));
    if (Value->Kind == Op::Data || I.isEquality())
      return Value;
    return I.isUnsigned() ? Terms.asUnsigned(Value, Width)
                          : signedValue(Value, Width);
  };
  Term Left = Operand(0);
  Term Right = Operand(1);
  if (I.isEquality())
    return Terms.make(I.isTrueWhenEqual() ? Op::Equal : Op::NotEqual, Left,
                      Right);
  if (ICmpInst::isGT(I.getPredicate()) || ICmpInst::isGE(I.getPredicate()))
    std::swap(Left, Right);
  return Terms.make(I.isTrueWhenEqual() ? Op::LessEqual : Op::Less, Left,
                    Right);
}

Term SymbolicEvaluator::intrinsic(IntrinsicInst &I) {
  const unsigned Width = widthOf(&I);
  if (Width == 1)
    return Terms.data();
  const auto Operand = [&](unsigned Number) {
    return value(I.getArgOperand(Number));
  };
  switch (I.getIntrinsicID()) {
  case Intrinsic::smin:
    return Terms.make(Op::Min, Operand(0), Operand(1));
  case Intrinsic::smax:
    return Terms.make(Op::Max, Operand(0), Operand(1));
  case Intrinsic::umin:
    return applyUnsigned(Op::Min, Operand(0), Operand(1), Width);
  case Intrinsic::umax:
    return applyUnsigned(Op::Max, Operand(0), Operand(1), Width);
  case Intrinsic::abs:
    return fit(Terms.make(Op::Max, Operand(0),
                          Terms.make(Op::Sub, Terms.constant(0), Operand(0))),
               Width);
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
    return Operand(0);
  default:
    return Terms.data();
  }
}

Term SymbolicEvaluator::merge(PHINode &Phi) {
  Term Result = value(Phi.getIncomingValue(0));
  for (unsigned I = 1; I < Phi.getNumIncomingValues(); ++I)
    Result = Terms.choose(arrivesFrom(Phi.getIncomingBlock(I), Phi.getParent()),
                          value(Phi.getIncomingValue(I)), Result);
  return Result;
}

Term SymbolicEvaluator::unknown(unsigned Width) {
  return Width == 1 ? Terms.maybe() : Terms.data();
}

Term SymbolicEvaluator::fit(Term Value, unsigned Width) {
  return Width == 1 ? Terms.asUnsigned(Value, 1) : Terms.asSigned(Value, Width);
}

Term SymbolicEvaluator::signedValue(Term Value, unsigned Width) {
  return Width == 1 ? Terms.make(Op::Sub, Terms.constant(0), Value) : Value;
}

Term SymbolicEvaluator::applyUnsigned(Op Kind, Term Left, Term Right,
                                      unsigned Width) {
  return fit(Terms.make(Kind, Terms.asUnsigned(Left, Width),
                        Terms.asUnsigned(Right, Width)),
             Width);
}

} // namespace apollo
