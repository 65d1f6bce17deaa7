#include "Emit/TermPrinter.h"

#include "Terms.h"

#include <limits>

namespace apollo {
namespace {

class TermPrinterTest : public Terms {
protected:
  std::string print(Op Kind, Term Left, Term Right) {
    return Printer.print(Pool.make(Kind, Left, Right));
  }

  std::string definitions() {
    std::string Text;
    for (const auto &[Name, Value, IsCounter] : Printer.takeDefinitions())
      Text.append(Name).append(IsCounter ? " to " : " = ").append(Value) += ';';
    return Text;
  }

  TermPrinter Printer{{"closure", "n", "m"}};
};

TEST_F(TermPrinterTest, BracketsArithmeticOnlyWhereNeeded) {
  EXPECT_EQ(print(Op::Add, mul(I, N), M), "i * n + m");
  EXPECT_EQ(print(Op::Mul, add(I, N), M), "(i + n) * m");
  EXPECT_EQ(print(Op::Sub, sub(I, N), M), "i - n - m");
  EXPECT_EQ(print(Op::Sub, I, sub(N, M)), "i - (n - m)");
  EXPECT_EQ(print(Op::Div, I, mul(N, M)), "i / (n * m)");
  EXPECT_EQ(print(Op::Mul, I, Pool.make(Op::Rem, N, M)), "i * (n % m)");
}

TEST_F(TermPrinterTest, AlwaysBracketsBitOperations) {
  const Term Masked = Pool.make(Op::BitAnd, I, N);
  EXPECT_EQ(print(Op::Equal, Masked, num(0)), "(i & n) == 0");
  EXPECT_EQ(print(Op::BitOr, Masked, add(I, M)), "(i & n) | (i + m)");
  EXPECT_EQ(print(Op::BitXor, Masked, M), "(i & n) ^ m");
  EXPECT_EQ(print(Op::Add, Pool.make(Op::Shr, I, num(1)), M), "(i >> 1) + m");
  EXPECT_EQ(print(Op::Shl, I, sub(N, M)), "i << (n - m)");
}

TEST_F(TermPrinterTest, ComparisonsDoNotChainAndEndInTheirConstant) {
  EXPECT_EQ(print(Op::NotEqual, less(I, N), less(I, M)), "(i < n) != (i < m)");
  EXPECT_EQ(print(Op::Less, num(0), I), "i > 0");
  EXPECT_EQ(print(Op::LessEqual, num(2), I), "i >= 2");
  EXPECT_EQ(print(Op::LessEqual, I, num(2)), "i <= 2");
}

TEST_F(TermPrinterTest, EveryConstantIsAValidLiteral) {
  const Term Lowest = num(std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(print(Op::Sub, I, num(1)), "i - 1");
  EXPECT_EQ(print(Op::Mul, I, num(-8)), "-8 * i");
  EXPECT_EQ(print(Op::Add, I, Lowest), "i + (-9223372036854775807 - 1)");
  EXPECT_EQ(Printer.print(Pool.asUnsigned(num(-1), 64)),
            "18446744073709551615U");
}

TEST_F(TermPrinterTest, OtherOperationsAreCalls) {
  EXPECT_EQ(print(Op::Min, add(I, num(1)), N), "min(i + 1, n)");
  EXPECT_EQ(print(Op::Max, I, num(0)), "max(i, 0)");
  EXPECT_EQ(Printer.print(Pool.choose(less(I, N), M, I)),
            "choose(i < n, m, i)");
  EXPECT_EQ(Printer.print(Pool.asSigned(add(I, N), 32)),
            "as_signed(i + n, 32)");
  EXPECT_EQ(Printer.print(Pool.asUnsigned(I, 8)), "as_unsigned(i, 8)");
}

TEST_F(TermPrinterTest, JoinsTheConditionsOfAGuard) {
  const Term Either = Pool.make(Op::Either, less(I, N), less(I, M));
  EXPECT_EQ(Printer.print(Guard{}), "");
  EXPECT_EQ(Printer.print(Guard{Either}), "i < n || i < m");
  EXPECT_EQ(Printer.print(Guard{Either, less(N, M)}),
            "(i < n || i < m) && n < m");
}

TEST_F(TermPrinterTest, ConditionsOnDataBecomeOneMaybe) {
  const Term Either = Pool.make(Op::Either, less(I, M), Pool.maybe());
  EXPECT_EQ(Printer.print(Guard{Pool.maybe(), less(I, N),
                                Pool.negate(Pool.maybe()), Either}),
            "i < n && data.maybe()");

  // This one still rules out some iterations.
  Printer.Maybe = "(data)";
  EXPECT_EQ(Printer.print(Guard{Pool.make(Op::Both, less(I, N), Pool.maybe())}),
            "i < n && (data)");
}

TEST_F(TermPrinterTest, DefinesEachCounterOnceBeforeItsUse) {
  const Term Outer = Pool.counter(sub(N, num(1)));
  const Term Inner = Pool.counter(Outer);
  EXPECT_EQ(print(Op::Add, Inner, Outer), "j2 + j");
  EXPECT_EQ(definitions(), "j to n - 1;j2 to j;");
  EXPECT_EQ(print(Op::Mul, Outer, Inner), "j * j2");
  EXPECT_EQ(definitions(), "");
}

TEST_F(TermPrinterTest, SharedPartsDoNotGrowExponentially) {
  Term Shared = I;
  for (int Level = 0; Level < 60; ++Level)
    Shared = Pool.make(Op::BitXor, Shared, Pool.make(Op::Shr, Shared, N));
  EXPECT_LE(Printer.print(Shared).size(), 100U);

  const auto Definitions = Printer.takeDefinitions();
  ASSERT_FALSE(Definitions.empty());
  EXPECT_LE(Definitions.size(), 60U);
  for (const auto &[Name, Value, IsCounter] : Definitions) {
    EXPECT_TRUE(TermPrinter::isReserved(Name)) << Name;
    EXPECT_LT(Value.size(), 250U);
    EXPECT_FALSE(IsCounter);
  }
}

TEST_F(TermPrinterTest, ReservesOnlyTheNamesThatItMakes) {
  for (const char *Name : {"i", "j", "j2", "t1", "t10"})
    EXPECT_TRUE(TermPrinter::isReserved(Name)) << Name;
  for (const char *Name : {"", "t", "i2", "jx", "t1x", "k"})
    EXPECT_FALSE(TermPrinter::isReserved(Name)) << Name;
}

} // namespace
} // namespace apollo
