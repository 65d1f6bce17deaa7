#include "Footprint/Term.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr unsigned Bits = TermPool::Bits;
// As detail::described_index_bits, which the runtime checks at launch.
constexpr unsigned IndexBits = 48;

ConstantRange rangeOfType(unsigned Width, bool IsSigned) {
  const ConstantRange Full = ConstantRange::getFull(Width);
  return IsSigned ? Full.signExtend(Bits) : Full.zeroExtend(Bits);
}

bool isCondition(Term T) { return rangeOfType(1, false).contains(T->Range); }

bool isComparison(Op Kind) { return Kind >= Op::Less && Kind <= Op::NotEqual; }

ConstantRange compare(CmpInst::Predicate Test, const ConstantRange &Left,
                      const ConstantRange &Right) {
  if (Left.icmp(Test, Right))
    return APInt(Bits, 1);
  if (Left.icmp(CmpInst::getInversePredicate(Test), Right))
    return APInt(Bits, 0);
  return rangeOfType(1, false);
}

ConstantRange rangeOf(Op Kind, const ConstantRange &Left,
                      const ConstantRange &Right) {
  switch (Kind) {
  case Op::Add:
    return Left.add(Right);
  case Op::Sub:
    return Left.sub(Right);
  case Op::Mul:
    return Left.multiply(Right);
  case Op::Div:
    return Left.sdiv(Right);
  case Op::Rem:
    return Left.srem(Right);
  case Op::Shl:
    return Left.shl(Right);
  case Op::Shr:
    return Left.ashr(Right);
  case Op::BitAnd:
    return Left.binaryAnd(Right);
  case Op::BitOr:
    return Left.binaryOr(Right);
  case Op::BitXor:
    return Left.binaryXor(Right);
  case Op::Min:
  case Op::Both:
    return Left.smin(Right);
  case Op::Max:
  case Op::Either:
    return Left.smax(Right);
  case Op::Less:
    return compare(CmpInst::ICMP_SLT, Left, Right);
  case Op::LessEqual:
    return compare(CmpInst::ICMP_SLE, Left, Right);
  case Op::Equal:
    return compare(CmpInst::ICMP_EQ, Left, Right);
  case Op::NotEqual:
    return compare(CmpInst::ICMP_NE, Left, Right);
  default:
    return ConstantRange::getFull(Bits);
  }
}

/// Null unless their ranges tell which is lower.
Term knownExtreme(Term Left, Term Right, bool WantsLower) {
  if (Left == Right || Left->Range.icmp(CmpInst::ICMP_SLE, Right->Range))
    return WantsLower ? Left : Right;
  if (Right->Range.icmp(CmpInst::ICMP_SLE, Left->Range))
    return WantsLower ? Right : Left;
  return nullptr;
}

/// The `w` if `Rows` is `Number / w * w`. Intervals would not see that what it
/// leaves of `Number` is less than `w`.
Term divisorOfWholeRows(Term Rows, Term Number) {
  if (Rows->Kind != Op::Mul)
    return nullptr;
  for (const unsigned Side : {0U, 1U}) {
    const Term Quotient = Rows->Operands[Side];
    const Term Divisor = Rows->Operands[1 - Side];
    if (Quotient->Kind == Op::Div &&
        equal(Quotient->Operands, ArrayRef{Number, Divisor}))
      return Divisor;
  }
  return nullptr;
}

void visit(Term T, DenseSet<Term> &Seen, function_ref<void(Term)> Visit) {
  if (!Seen.insert(T).second)
    return;
  for (const Term Operand : T->Operands)
    visit(Operand, Seen, Visit);
  Visit(T);
}

} // namespace

std::optional<std::int64_t> TermNode::constant() const {
  return Kind == Op::Constant ? Range.getLower().trySExtValue() : std::nullopt;
}

void forEachNode(ArrayRef<Term> Roots, function_ref<void(Term)> Visit) {
  DenseSet<Term> Seen;
  for (const Term Root : Roots)
    visit(Root, Seen, Visit);
}

Term TermPool::constant(std::int64_t Value) {
  return constant(APInt(Bits, Value, /*isSigned=*/true));
}

Term TermPool::constant(const APInt &Value) {
  if (!Value.isSignedIntN(64) && !Value.isIntN(64))
    return data(); // C++ has no literal for it.
  Term &Entry =
      Constants[{Value.isNegative(), Value.extractBitsAsZExtValue(64, 0)}];
  if (Entry == nullptr)
    Entry = intern(Op::Constant, {}, Constants.size(), Value);
  return Entry;
}

Term TermPool::index(unsigned Width, bool IsSigned) {
  const unsigned Limit = IsSigned ? IndexBits + 1 : IndexBits;
  return intern(Op::Index, {}, 0,
                rangeOfType(std::min(Width, Limit), IsSigned));
}

Term TermPool::counter(Term Last) {
  const APInt Zero(Bits, 0);
  const APInt Highest = APIntOps::smax(Last->Range.getSignedMax(), Zero);
  return intern(Op::Counter, {Last}, Counters++, {Zero, Highest + 1});
}

Term TermPool::input(unsigned Number, unsigned Width) {
  return intern(Op::Input, {}, Number, rangeOfType(Width, true));
}

Term TermPool::maybe() {
  return intern(Op::Maybe, {}, Maybes++, rangeOfType(1, false));
}

Term TermPool::data() {
  return intern(Op::Data, {}, 0, ConstantRange::getFull(Bits));
}

Term TermPool::make(Op Kind, Term Left, Term Right) {
  if (Left->Kind == Op::Data || Right->Kind == Op::Data)
    return isComparison(Kind) ? maybe() : data();
  if (isCondition(Left) && isCondition(Right)) {
    if (Kind == Op::BitXor)
      return make(Op::NotEqual, Left, Right);
    if (Kind == Op::BitAnd || Kind == Op::BitOr)
      Kind = Kind == Op::BitAnd ? Op::Both : Op::Either;
  }

  const ConstantRange Range = rangeOf(Kind, Left->Range, Right->Range);
  if (const APInt *Only = Range.getSingleElement())
    return constant(*Only);
  if (Range.isEmptySet() ||
      (Left->Kind == Op::Constant && Right->Kind == Op::Constant))
    return data(); // Undefined, such as a division by zero.
  if (const Term Simpler = simplify(Kind, Left, Right))
    return Simpler;
  return intern(Kind, {Left, Right}, 0, Range);
}

/// Sums have their constant on the right.
Term TermPool::simplifySum(Term Left, Term Right) {
  if (Left->constant())
    return make(Op::Add, Right, Left);
  if (Right->constant() && Left->Kind == Op::Add &&
      Left->Operands[1]->constant())
    return make(Op::Add, Left->Operands[0],
                make(Op::Add, Left->Operands[1], Right));
  return Right->constant() == 0 ? Left : nullptr;
}

/// Products have their constant on the left.
Term TermPool::simplify(Op Kind, Term Left, Term Right) {
  const auto L = Left->constant();
  const auto R = Right->constant();
  switch (Kind) {
  case Op::Add:
    return simplifySum(Left, Right);
  case Op::Sub:
    if (R)
      return make(Op::Add, Left, make(Op::Sub, constant(0), Right));
    if (const Term Divisor = divisorOfWholeRows(Right, Left))
      return make(Op::Rem, Left, Divisor);
    return nullptr;
  case Op::Mul:
    if (R)
      return make(Op::Mul, Right, Left);
    if (L && Right->Kind == Op::Mul && Right->Operands[0]->constant())
      return make(Op::Mul, make(Op::Mul, Left, Right->Operands[0]),
                  Right->Operands[1]);
    return L == 1 ? Right : nullptr;
  case Op::Shl:
    if (R)
      return make(Op::Mul, make(Op::Shl, constant(1), Right), Left);
    return nullptr;
  case Op::Div:
    return R == 1 ? Left : nullptr;
  case Op::Min:
  case Op::Both:
  case Op::Max:
  case Op::Either:
    return knownExtreme(Left, Right, Kind == Op::Min || Kind == Op::Both);
  case Op::Equal:
  case Op::NotEqual:
    if (!R || !isCondition(Left))
      return nullptr;
    if ((R == 1) == (Kind == Op::Equal))
      return Left;
    return negate(Left);
  default:
    return nullptr;
  }
}

Term TermPool::choose(Term Condition, Term IfTrue, Term IfFalse) {
  if (const auto Known = Condition->constant())
    return *Known != 0 ? IfTrue : IfFalse;
  if (IfTrue == IfFalse)
    return IfTrue;
  if (IfTrue->Kind == Op::Data || IfFalse->Kind == Op::Data)
    return data();

  if (isCondition(IfTrue) && isCondition(IfFalse)) {
    if (const auto Known = IfFalse->constant())
      return *Known == 0 ? make(Op::Both, Condition, IfTrue)
                         : make(Op::Either, negate(Condition), IfTrue);
    if (IfTrue->constant())
      return choose(negate(Condition), IfFalse, IfTrue);
  }
  if (Condition->Kind == Op::Less || Condition->Kind == Op::LessEqual) {
    if (equal(Condition->Operands, ArrayRef{IfTrue, IfFalse}))
      return make(Op::Min, IfTrue, IfFalse);
    if (equal(Condition->Operands, ArrayRef{IfFalse, IfTrue}))
      return make(Op::Max, IfFalse, IfTrue);
  }
  return intern(Op::Choose, {Condition, IfTrue, IfFalse}, 0,
                IfTrue->Range.unionWith(IfFalse->Range, ConstantRange::Signed));
}

Term TermPool::negate(Term Condition) {
  if (const auto Known = Condition->constant())
    return constant(*Known == 0 ? 1 : 0);
  const auto &Operands = Condition->Operands;
  switch (Condition->Kind) {
  case Op::Less:
    return make(Op::LessEqual, Operands[1], Operands[0]);
  case Op::LessEqual:
    return make(Op::Less, Operands[1], Operands[0]);
  case Op::Equal:
    return make(Op::NotEqual, Operands[0], Operands[1]);
  case Op::NotEqual:
    return make(Op::Equal, Operands[0], Operands[1]);
  case Op::Both:
    return make(Op::Either, negate(Operands[0]), negate(Operands[1]));
  case Op::Either:
    return make(Op::Both, negate(Operands[0]), negate(Operands[1]));
  default:
    return intern(Op::Equal, {Condition, constant(0)}, 0,
                  rangeOfType(1, false));
  }
}

Term TermPool::asSigned(Term Value, unsigned Width) {
  return wrap(Op::AsSigned, Value, Width);
}

Term TermPool::asUnsigned(Term Value, unsigned Width) {
  return wrap(Op::AsUnsigned, Value, Width);
}

Term TermPool::wrap(Op Kind, Term Value, unsigned Width) {
  const bool IsSigned = Kind == Op::AsSigned;
  const ConstantRange Range = rangeOfType(Width, IsSigned);
  if (Value->Kind == Op::Data || Range.contains(Value->Range))
    return Value;
  if (Value->Kind == Op::Constant) {
    const APInt Low = Value->Range.getLower().trunc(Width);
    return constant(IsSigned ? Low.sext(Bits) : Low.zext(Bits));
  }
  if ((Value->Kind == Op::AsSigned || Value->Kind == Op::AsUnsigned) &&
      Value->Operands[1]->constant() >= Width)
    return wrap(Kind, Value->Operands[0], Width);
  return intern(Kind, {Value, constant(Width)}, 0, Range);
}

Term TermPool::intern(Op Kind, ArrayRef<Term> Operands, unsigned Number,
                      const ConstantRange &Range) {
  std::array<Term, 3> Padded{};
  copy(Operands, Padded.begin());
  Term &Entry = Known[{Kind, Padded[0], Padded[1], Padded[2], Number}];
  if (Entry != nullptr)
    return Entry;

  std::uint32_t Kinds = 1U << static_cast<unsigned>(Kind);
  for (const Term Operand : Operands)
    Kinds |= Operand->Kinds;
  const auto Serial = static_cast<unsigned>(Nodes.size());
  Nodes.push_back(
      {Kind, SmallVector<Term, 3>(Operands), Number, Serial, Range, Kinds});
  return Entry = &Nodes.back();
}

} // namespace apollo
