#include "Terms.h"

#include <array>
#include <limits>
#include <random>

using namespace llvm;

namespace apollo {
namespace {

using TermTest = Terms;

TEST_F(TermTest, EqualTermsAreOnePointer) {
  EXPECT_EQ(add(I, N), add(Pool.index(32, true), Pool.input(1, 32)));
  EXPECT_NE(add(I, N), add(I, M));
  EXPECT_NE(Pool.counter(N), Pool.counter(N));
  EXPECT_NE(Pool.maybe(), Pool.maybe());
}

TEST_F(TermTest, ConstantsGatherInOnePlace) {
  EXPECT_EQ(add(num(2), I), add(I, num(2)));
  EXPECT_EQ(sub(add(I, num(5)), num(2)), add(I, num(3)));
  EXPECT_EQ(mul(mul(I, num(4)), num(2)), mul(num(8), I));
  EXPECT_EQ(Pool.make(Op::Shl, I, num(3)), mul(num(8), I));
}

TEST_F(TermTest, IdentitiesVanish) {
  EXPECT_EQ(sub(add(I, num(1)), num(1)), I);
  EXPECT_EQ(mul(I, num(1)), I);
  EXPECT_EQ(mul(I, num(0)), num(0));
  EXPECT_EQ(Pool.make(Op::Div, I, num(1)), I);
  EXPECT_EQ(Pool.make(Op::Max, I, I), I);
}

TEST_F(TermTest, WhatWholeRowsLeaveIsARemainder) {
  const Term Row = Pool.make(Op::Div, I, N);
  EXPECT_EQ(sub(I, mul(Row, N)), Pool.make(Op::Rem, I, N));
  EXPECT_EQ(sub(I, mul(N, Row)), Pool.make(Op::Rem, I, N));
  EXPECT_EQ(sub(I, mul(Row, M))->Kind, Op::Sub);
  EXPECT_EQ(sub(M, mul(Row, N))->Kind, Op::Sub);
}

TEST_F(TermTest, RangesDecideWhatTheyCan) {
  const Term Byte = Pool.asUnsigned(N, 8);
  EXPECT_EQ(less(Byte, num(256)), num(1));
  EXPECT_EQ(less(Byte, num(0)), num(0));
  EXPECT_EQ(less(Byte, num(255))->Kind, Op::Less);
  EXPECT_EQ(Pool.make(Op::Max, Byte, num(0)), Byte);
  EXPECT_EQ(less(Pool.counter(N), num(0)), num(0));
}

TEST_F(TermTest, WrapsOnlyWhatMayNotFit) {
  EXPECT_EQ(Pool.asSigned(I, 32), I);
  EXPECT_EQ(Pool.asSigned(mul(I, N), 64), mul(I, N));
  EXPECT_EQ(Pool.asSigned(add(I, N), 32)->Kind, Op::AsSigned);
  EXPECT_EQ(Pool.asUnsigned(I, 32)->Kind, Op::AsUnsigned);
  EXPECT_EQ(Pool.asSigned(Pool.asUnsigned(I, 32), 32), I);

  const Term WideOffset = mul(num(8), Pool.input(3, 64));
  EXPECT_EQ(Pool.asSigned(WideOffset, 64)->Kind, Op::AsSigned);
}

TEST_F(TermTest, AWideIndexLeavesRoomForAStride) {
  TermPool Wide;
  const Term Offset =
      Wide.make(Op::Mul, Wide.constant(8), Wide.index(64, true));
  EXPECT_EQ(Wide.asSigned(Offset, 64), Offset);
}

TEST_F(TermTest, ConstantsSpanSignedAndUnsigned64Bits) {
  const Term Largest = Pool.asUnsigned(num(-1), 64);
  EXPECT_EQ(Largest->Kind, Op::Constant);
  EXPECT_EQ(Largest->constant(), std::nullopt);
  EXPECT_NE(Largest, num(-1));
  EXPECT_EQ(Pool.asSigned(Largest, 64), num(-1));
  EXPECT_EQ(add(Largest, num(1)), Pool.data());
  EXPECT_EQ(sub(num(std::numeric_limits<std::int64_t>::min()), num(1)),
            Pool.data());
}

TEST_F(TermTest, DataSpreadsAndItsComparisonsAreMaybes) {
  const Term Data = Pool.data();
  EXPECT_EQ(add(I, Data), Data);
  EXPECT_EQ(Pool.asSigned(Data, 32), Data);
  EXPECT_EQ(Pool.choose(less(I, N), Data, I), Data);
  EXPECT_EQ(Pool.make(Op::Div, I, num(0)), Data);
  EXPECT_EQ(less(Data, N)->Kind, Op::Maybe);
  EXPECT_NE(less(Data, N), less(Data, N));
}

TEST_F(TermTest, ChoicesBecomeSimplerOperations) {
  const Term Below = less(I, N);
  const Term Other = less(I, M);
  EXPECT_EQ(Pool.choose(Below, I, N), Pool.make(Op::Min, I, N));
  EXPECT_EQ(Pool.choose(Below, N, I), Pool.make(Op::Max, I, N));
  EXPECT_EQ(Pool.choose(Below, M, M), M);
  EXPECT_EQ(Pool.choose(Below, Other, num(0)),
            Pool.make(Op::Both, Below, Other));
  EXPECT_EQ(Pool.negate(Below), Pool.make(Op::LessEqual, N, I));
}

TEST_F(TermTest, OnlyInputsAndConstantsAreInvariant) {
  EXPECT_TRUE(add(mul(N, M), num(1))->isInvariant());
  for (const Term Varying : {I, Pool.counter(N), Pool.maybe(), Pool.data()})
    EXPECT_FALSE(add(N, Varying)->isInvariant());
}

TEST_F(TermTest, ALoopTestComparesACounterWithItsOwnLast) {
  const Term J = Pool.counter(N);
  EXPECT_TRUE(isLoopTest(less(J, N)));
  EXPECT_FALSE(isLoopTest(less(J, M)));
  EXPECT_FALSE(isLoopTest(less(I, N)));
}

TEST_F(TermTest, VisitsEachNodeOnceAfterItsOperands) {
  const Term Sum = add(I, N);
  const Term Square = mul(Sum, Sum);
  std::vector<Term> Order;
  forEachNode({Square, Sum, M}, [&](Term T) { Order.push_back(T); });
  EXPECT_EQ(Order, (std::vector{I, N, Sum, Square, M}));
}

using Value = std::optional<std::int64_t>;

/// Drops a value whose products might overflow.
Value ifSmall(Value Number) {
  return Number && std::abs(*Number) < (1 << 20) ? Number : Value();
}

/// Nothing if it is undefined.
Value compute(Op Kind, std::int64_t A, std::int64_t B) {
  const bool CanShift = B >= 0 && B < 12;
  switch (Kind) {
  case Op::Add:
    return A + B;
  case Op::Sub:
    return A - B;
  case Op::Mul:
    return A * B;
  case Op::Div:
    return B == 0 ? Value() : A / B;
  case Op::Rem:
    return B == 0 ? Value() : A % B;
  case Op::Shl:
    return CanShift ? A * (1 << B) : Value();
  case Op::Shr:
    return CanShift ? A >> B : Value();
  case Op::BitAnd:
  case Op::Both:
    return A & B;
  case Op::BitOr:
  case Op::Either:
    return A | B;
  case Op::BitXor:
    return A ^ B;
  case Op::Min:
    return std::min(A, B);
  case Op::Max:
    return std::max(A, B);
  case Op::Less:
    return A < B;
  case Op::LessEqual:
    return A <= B;
  case Op::Equal:
    return A == B;
  case Op::NotEqual:
    return A != B;
  case Op::AsSigned:
    return CanShift ? SignExtend64(A, B) : Value();
  case Op::AsUnsigned:
    return CanShift ? A & ((1 << B) - 1) : Value();
  default:
    ADD_FAILURE() << "not a binary operation";
    return std::nullopt;
  }
}

/// Builds a random expression twice: through the pool, and on plain numbers.
class RandomTerm {
public:
  explicit RandomTerm(unsigned Seed) : Random(Seed) {
    for (std::int64_t &Input : Inputs)
      Input = pick({-128, -3, -1, 0, 1, 2, 7, 127});
  }

  struct Built {
    Term Simplified;
    Value Expected;
  };

  Built number(unsigned Depth) {
    if (Depth == 0)
      return leaf();
    switch (Random() % 8) {
    case 0:
      return number(Depth - 1);
    case 1:
      return condition(Depth);
    case 2:
      return choice(Depth, &RandomTerm::number);
    case 3:
      return wrap(number(Depth - 1));
    default:
      return binary(
          pick({Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem, Op::Shl, Op::Shr,
                Op::BitAnd, Op::BitOr, Op::BitXor, Op::Min, Op::Max}),
          Depth, &RandomTerm::number);
    }
  }

  Value evaluate(Term T) const {
    if (T->Kind == Op::Constant)
      return T->constant();
    if (T->Kind == Op::Input)
      return Inputs[T->Number];
    const Value First = evaluate(T->Operands[0]);
    if (First && T->Kind == Op::Choose)
      return evaluate(T->Operands[First == 0 ? 2 : 1]);
    const Value Second = evaluate(T->Operands[1]);
    return First && Second ? compute(T->Kind, *First, *Second) : Value();
  }

private:
  using Builder = Built (RandomTerm::*)(unsigned);

  template <class T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[Random() % Choices.size()];
  }

  Built constant(std::int64_t Number) {
    return {Pool.constant(Number), Number};
  }

  Built leaf() {
    const unsigned Number = Random() % (2 * Inputs.size());
    if (Number < Inputs.size())
      return {Pool.input(Number, 8), Inputs[Number]};
    return constant(pick({-200, -2, -1, 0, 1, 2, 3, 255}));
  }

  Built condition(unsigned Depth) {
    if (Depth == 0)
      return constant(pick({0, 1}));
    switch (Random() % 6) {
    case 0:
      return binary(pick({Op::Both, Op::Either, Op::BitXor, Op::Equal}), Depth,
                    &RandomTerm::condition);
    case 1:
      return choice(Depth, &RandomTerm::condition);
    case 2: {
      const auto [T, Holds] = condition(Depth - 1);
      return {Pool.negate(T), Holds ? Holds == 0 : Value()};
    }
    default:
      return binary(pick({Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual}),
                    Depth, &RandomTerm::number);
    }
  }

  Built binary(Op Kind, unsigned Depth, Builder Operand) {
    const auto [Left, A] = (this->*Operand)(Depth - 1);
    const auto [Right, B] = (this->*Operand)(Random() % Depth);
    return {Pool.make(Kind, Left, Right),
            A && B ? ifSmall(compute(Kind, *A, *B)) : Value()};
  }

  Built choice(unsigned Depth, Builder Operand) {
    const auto [Test, Holds] = condition(Depth - 1);
    const auto [IfTrue, A] = (this->*Operand)(Random() % Depth);
    const auto [IfFalse, B] = (this->*Operand)(Random() % Depth);
    const Term Chosen = Pool.choose(Test, IfTrue, IfFalse);
    if (!Holds || !A || !B)
      return {Chosen, std::nullopt};
    return {Chosen, Holds == 0 ? B : A};
  }

  Built wrap(const Built &Operand) {
    const Op Kind = pick({Op::AsSigned, Op::AsUnsigned});
    const unsigned Width = pick({1, 4, 8, 11});
    const auto &[T, Number] = Operand;
    return {Kind == Op::AsSigned ? Pool.asSigned(T, Width)
                                 : Pool.asUnsigned(T, Width),
            Number ? compute(Kind, *Number, Width) : Value()};
  }

  std::minstd_rand Random;
  TermPool Pool;
  std::array<std::int64_t, 2> Inputs{};
};

TEST_F(TermTest, SimplifyingKeepsTheValueWithinTheRange) {
  constexpr unsigned Trials = 30000;
  unsigned Checked = 0;
  for (unsigned Seed = 1; Seed <= Trials; ++Seed) {
    RandomTerm Generator(Seed);
    const auto [T, Expected] = Generator.number(4);
    if (!Expected || T->has(Op::Data) || T->has(Op::Maybe))
      continue;
    ASSERT_EQ(Generator.evaluate(T), Expected) << "seed " << Seed;
    ASSERT_TRUE(T->Range.contains(Pool.constant(*Expected)->Range))
        << "seed " << Seed;
    ++Checked;
  }
  EXPECT_GT(Checked, Trials / 2);
}

} // namespace
} // namespace apollo
