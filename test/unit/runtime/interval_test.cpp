#include "footprint/interval.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <optional>
#include <ostream>
#include <vector>

namespace apollo::runtime {

static std::ostream &operator<<(std::ostream &out, Interval range) {
  return out << '[' << testing::PrintToString(range.low) << ", "
             << testing::PrintToString(range.high) << ']';
}

namespace {

constexpr Interval everything = Interval::everything();
constexpr Wide int64_min = std::numeric_limits<std::int64_t>::min();
constexpr Wide int64_max = std::numeric_limits<std::int64_t>::max();
constexpr Wide uint64_max = std::numeric_limits<std::uint64_t>::max();

Interval apply(Op op, Interval left, Interval right) {
  return runtime::apply(op, left, right, {});
}

bool holds(Interval range, Wide value) {
  return range.low <= value && value <= range.high;
}

std::optional<Wide> checked_product(Wide a, Wide b) {
  __extension__ using Magnitude = unsigned __int128;
  const auto magnitude = [](Wide value) {
    return value < 0 ? -static_cast<Magnitude>(value)
                     : static_cast<Magnitude>(value);
  };
  if (b != 0 && magnitude(a) > magnitude(everything.high) / magnitude(b))
    return std::nullopt;
  return a * b;
}

/// Nothing if the operation is undefined or its result too wide.
std::optional<Wide> exactly(Op op, Wide a, Wide b) {
  const bool can_divide = b != 0 && a != everything.low;
  const bool can_shift = b >= 0 && b < 64;
  Wide result = 0;
  switch (op) {
  case Op::add:
    return __builtin_add_overflow(a, b, &result) ? std::nullopt
                                                 : std::optional(result);
  case Op::subtract:
    return __builtin_sub_overflow(a, b, &result) ? std::nullopt
                                                 : std::optional(result);
  case Op::multiply:
    return checked_product(a, b);
  case Op::divide:
    return can_divide ? std::optional(a / b) : std::nullopt;
  case Op::remainder:
    return can_divide ? std::optional(a % b) : std::nullopt;
  case Op::shift_left:
    return can_shift ? checked_product(a, Wide{1} << b) : std::nullopt;
  case Op::shift_right:
    return can_shift ? std::optional(a >> b) : std::nullopt;
  case Op::bit_and:
    return a & b;
  case Op::bit_or:
    return a | b;
  case Op::bit_xor:
    return a ^ b;
  case Op::min:
    return std::min(a, b);
  case Op::max:
    return std::max(a, b);
  case Op::less:
    return a < b;
  case Op::less_equal:
    return a <= b;
  case Op::equal:
    return a == b;
  case Op::not_equal:
    return a != b;
  default:
    ADD_FAILURE() << "not a binary operation";
    return std::nullopt;
  }
}

Wide wrapped(Wide value, int bits, bool is_signed) {
  const Wide period = Wide{1} << bits;
  const Wide rest = ((value % period) + period) % period;
  return is_signed && rest >= period / 2 ? rest - period : rest;
}

std::vector<Wide> values_of(Interval range) {
  std::vector<Wide> values;
  for (Wide value = range.low; value <= range.high; ++value)
    values.push_back(value);
  return values;
}

/// Sorted, around each place where a machine integer ends.
std::vector<Wide> edge_values() {
  return {everything.low,
          everything.low + 1,
          -uint64_max,
          int64_min - 1,
          int64_min,
          -1,
          0,
          1,
          2,
          63,
          int64_max,
          int64_max + 1,
          uint64_max,
          uint64_max + 1,
          everything.high - 1,
          everything.high};
}

struct Operand {
  Interval range;
  std::vector<Wide> values;
};

/// Every interval between two of the sorted values, with those inside it.
std::vector<Operand> operands_over(const std::vector<Wide> &values) {
  std::vector<Operand> operands;
  for (auto first = values.begin(); first != values.end(); ++first)
    for (auto last = first; last != values.end(); ++last)
      operands.push_back({{*first, *last}, {first, last + 1}});
  return operands;
}

std::optional<Interval> enumerate(Op op, const Operand &left,
                                  const Operand &right) {
  std::optional<Interval> seen;
  for (const Wide a : left.values)
    for (const Wide b : right.values)
      if (const auto value = exactly(op, a, b))
        seen = hull(seen.value_or(Interval::point(*value)),
                    Interval::point(*value));
  return seen;
}

struct Operation {
  const char *name;
  Op op;
  bool is_tight; ///< On whole intervals, not only on points.
};

std::ostream &operator<<(std::ostream &out, const Operation &operation) {
  return out << operation.name;
}

class BinaryInterval : public testing::TestWithParam<Operation> {
protected:
  static void check(const std::vector<Wide> &values, bool wants_tight) {
    const Op op = GetParam().op;
    const auto operands = operands_over(values);
    for (const Operand &left : operands) {
      for (const Operand &right : operands) {
        const Interval result = apply(op, left.range, right.range);
        const auto seen = enumerate(op, left, right);
        const bool is_exact =
            wants_tight || (left.range.is_point() && right.range.is_point());
        ASSERT_FALSE(result.is_empty()) << left.range << right.range;
        if (seen)
          ASSERT_EQ(is_exact ? *seen : hull(result, *seen), result)
              << left.range << right.range;
      }
    }
  }
};

TEST_P(BinaryInterval, MatchesBruteForceOnSmallRanges) {
  check(values_of({-9, 9}), GetParam().is_tight);
}

TEST_P(BinaryInterval, HoldsEveryResultAtTheOverflowEdges) {
  check(edge_values(), false);
}

constexpr Operation operations[]{{"add", Op::add, true},
                                 {"subtract", Op::subtract, true},
                                 {"multiply", Op::multiply, true},
                                 {"divide", Op::divide, true},
                                 {"remainder", Op::remainder, false},
                                 {"shift_left", Op::shift_left, true},
                                 {"shift_right", Op::shift_right, true},
                                 {"bit_and", Op::bit_and, false},
                                 {"bit_or", Op::bit_or, false},
                                 {"bit_xor", Op::bit_xor, false},
                                 {"min", Op::min, true},
                                 {"max", Op::max, true},
                                 {"less", Op::less, true},
                                 {"less_equal", Op::less_equal, true},
                                 {"equal", Op::equal, true},
                                 {"not_equal", Op::not_equal, true}};
INSTANTIATE_TEST_SUITE_P(Each, BinaryInterval, testing::ValuesIn(operations),
                         testing::PrintToStringParamName());

TEST(Interval, OverflowGivesEverything) {
  const auto point = Interval::point;
  EXPECT_EQ(apply(Op::add, {0, everything.high}, point(1)), everything);
  EXPECT_EQ(apply(Op::subtract, point(0), point(everything.low)), everything);
  EXPECT_EQ(apply(Op::multiply, point(uint64_max), point(uint64_max)),
            everything);
  EXPECT_EQ(apply(Op::divide, point(everything.low), point(-1)), everything);
  EXPECT_EQ(apply(Op::shift_left, point(uint64_max + 1), point(63)),
            everything);
}

TEST(Interval, MasksAndRemaindersBoundAnyValue) {
  const auto point = Interval::point;
  EXPECT_EQ(apply(Op::bit_and, everything, point(7)), (Interval{0, 7}));
  EXPECT_EQ(apply(Op::remainder, everything, point(8)), (Interval{-7, 7}));
  EXPECT_EQ(apply(Op::remainder, {0, int64_max}, point(8)), (Interval{0, 7}));
  EXPECT_EQ(apply(Op::remainder, {17, 19}, point(8)), (Interval{1, 3}));
}

TEST(Interval, WrappingMatchesBruteForce) {
  for (const bool is_signed : {false, true}) {
    const Op op = is_signed ? Op::wrap_signed : Op::wrap_unsigned;
    for (const int bits : {1, 3, 4}) {
      for (const auto &[range, values] : operands_over(values_of({-20, 20}))) {
        Interval seen = Interval::point(wrapped(range.low, bits, is_signed));
        for (const Wide value : values)
          seen = hull(seen, Interval::point(wrapped(value, bits, is_signed)));
        ASSERT_EQ(apply(op, range, Interval::point(bits)), seen)
            << range << " to " << bits << " bits";
      }
    }
  }
}

TEST(Interval, WrappingHoldsEveryResultAtTheOverflowEdges) {
  for (const bool is_signed : {false, true}) {
    const Op op = is_signed ? Op::wrap_signed : Op::wrap_unsigned;
    for (const int bits : {32, 64}) {
      for (const auto &[range, values] : operands_over(edge_values())) {
        const Interval result = apply(op, range, Interval::point(bits));
        ASSERT_LT(result.high - result.low, Wide{1} << bits) << range;
        for (const Wide value : values)
          ASSERT_TRUE(holds(result, wrapped(value, bits, is_signed))) << range;
      }
    }
  }
}

TEST(Interval, ConditionsFollowThreeValuedLogic) {
  constexpr Interval no{0, 0};
  constexpr Interval yes{1, 1};
  constexpr Interval unknown{0, 1};
  EXPECT_EQ(apply(Op::both, no, unknown), no);
  EXPECT_EQ(apply(Op::both, yes, unknown), unknown);
  EXPECT_EQ(apply(Op::both, yes, yes), yes);
  EXPECT_EQ(apply(Op::either, unknown, yes), yes);
  EXPECT_EQ(apply(Op::either, unknown, no), unknown);
  EXPECT_EQ(apply(Op::either, no, no), no);

  constexpr Interval first{2, 3};
  constexpr Interval second{7, 9};
  EXPECT_EQ(runtime::apply(Op::choose, yes, first, second), first);
  EXPECT_EQ(runtime::apply(Op::choose, no, first, second), second);
  EXPECT_EQ(runtime::apply(Op::choose, unknown, first, second),
            (Interval{2, 9}));
}

TEST(Interval, DividendsGivingAResultMatchEnumeration) {
  for (const Op op : {Op::divide, Op::remainder}) {
    for (int range = 0; range < 12 * 12; ++range) {
      const Interval dividends{range / 12, (range / 12) + (range % 12)};
      const Interval five = Interval::point(5);
      const Interval possible = apply(op, dividends, five);
      for (Wide low = possible.low; low <= possible.high; ++low) {
        for (Wide high = low; high <= possible.high; ++high) {
          Interval expected{everything.high, everything.low};
          for (Wide n = dividends.low; n <= dividends.high; ++n)
            if (holds({low, high}, op == Op::divide ? n / 5 : n % 5))
              expected = hull(expected, Interval::point(n));
          const Interval got =
              dividends_giving(op, {low, high}, dividends, five);
          ASSERT_TRUE(expected.is_empty() ? got.is_empty() : got == expected)
              << dividends << " gave " << got << ", not " << expected;
        }
      }
    }
  }
}

} // namespace
} // namespace apollo::runtime
