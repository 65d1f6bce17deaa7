#include "Footprint/Polynomial.h"

#include "Terms.h"

namespace apollo {
namespace {

using PolynomialTest = Terms;
using Strides = std::map<Term, Polynomial>;

Polynomial expand(Term T) { return Polynomial::of(T); }

TEST_F(PolynomialTest, MultipliesOut) {
  EXPECT_EQ(expand(mul(add(N, M), sub(N, M))),
            expand(sub(mul(N, N), mul(M, M))));
  EXPECT_EQ(expand(mul(N, M)), expand(mul(M, N)));
  EXPECT_FALSE(expand(mul(N, M)) == expand(mul(N, N)));
  EXPECT_FALSE(expand(mul(N, N)) == expand(N));
}

TEST_F(PolynomialTest, OperatorsAgreeWithTerms) {
  EXPECT_EQ(expand(N) + Polynomial(3), expand(add(N, num(3))));
  EXPECT_EQ(expand(N) * expand(I) - expand(M), expand(sub(mul(I, N), M)));
  EXPECT_EQ(-expand(N), expand(sub(num(0), N)));
}

TEST_F(PolynomialTest, IsConstantWhenAllElseCancels) {
  const Term Row = mul(I, N);
  EXPECT_EQ(expand(sub(Row, add(Row, num(8)))).constant(), -8);
  EXPECT_EQ((expand(Row) - expand(Row)).constant(), 0);
  EXPECT_EQ(expand(Row).constant(), std::nullopt);
  EXPECT_EQ(expand(add(Row, num(8))).constant(), std::nullopt);
}

TEST_F(PolynomialTest, WrapsAsAddressesDo) {
  const Polynomial Half(std::int64_t{1} << 32);
  EXPECT_EQ((Half * expand(N) * Half).constant(), 0);
  EXPECT_EQ(expand(Pool.asUnsigned(add(I, N), 64)), expand(add(I, N)));
  EXPECT_FALSE(expand(Pool.asUnsigned(add(I, N), 32)) == expand(add(I, N)));
}

TEST_F(PolynomialTest, RewritesNodesFirst) {
  const Term Larger = Pool.make(Op::Max, N, M);
  const auto AssumeN = [&](Term T) { return T == Larger ? N : T; };
  EXPECT_EQ(Polynomial::of(sub(Larger, N), AssumeN).constant(), 0);
  EXPECT_EQ(expand(sub(Larger, N)).constant(), std::nullopt);
}

TEST_F(PolynomialTest, FindsTheStrideOfEachVariable) {
  const Term J = Pool.counter(N);
  const Term Offset = mul(num(8), add(mul(add(I, M), add(N, num(2))), J));
  EXPECT_EQ(expand(Offset).strides(),
            (Strides{{I, Polynomial(8) * expand(N) + Polynomial(16)},
                     {J, Polynomial(8)}}));

  const Term Quotient = Pool.make(Op::Div, N, M);
  EXPECT_EQ(expand(mul(I, Quotient)).strides(),
            (Strides{{I, expand(Quotient)}}));
  EXPECT_EQ(expand(mul(N, M)).strides(), Strides{});
}

TEST_F(PolynomialTest, HasNoStridesUnlessLinear) {
  for (const Term T :
       {mul(I, I), mul(I, Pool.counter(N)), Pool.make(Op::Div, I, num(2)),
        Pool.asSigned(add(I, N), 32), add(I, Pool.maybe()), Pool.data()})
    EXPECT_FALSE(expand(T).strides());
}

TEST_F(PolynomialTest, AHugeExpansionStaysOneFactor) {
  Term Product = num(1);
  for (unsigned Number = 3; Number < 60; ++Number)
    Product = mul(Product, add(Pool.input(Number, 2), N));
  EXPECT_EQ(expand(mul(Product, I)).strides().value().size(), 1U);
  EXPECT_EQ(expand(sub(add(Product, num(4)), Product)).constant(), 4);
}

} // namespace
} // namespace apollo
