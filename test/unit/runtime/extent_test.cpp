// Also covers the evaluator, and detail::Footprint, which builds its input.
#include "footprint/extent.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <random>
#include <set>

namespace apollo::runtime {
namespace {

using detail::Term;
using Number = std::int64_t;

// What Term has, for plain numbers. One generic lambda then gives both the
// description and the enumeration.
using std::max;
using std::min;

Number choose(bool condition, Number if_true, Number if_false) {
  return condition ? if_true : if_false;
}

Number as_unsigned(Number value, int bits) {
  return value & ((Number{1} << bits) - 1);
}

Number as_signed(Number value, int bits) {
  const Number half = Number{1} << (bits - 1);
  return as_unsigned(value + half, bits) - half;
}

constexpr Number element = 8;
constexpr auto always = [](auto...) { return true; };

/// A kernel that captures one array and one number.
class Kernel {
  Description description;

public:
  explicit Kernel(Number captured, int size = sizeof(Number))
      : n(data.scalar(data.closure(), 8, size)),
        inputs{0, 0, static_cast<std::uint64_t>(captured)} {}

  std::optional<Extent> extent(Use use, Term offset, Term size, Term guard,
                               Interval indices) {
    data.access(use, array, offset, size, guard);
    Evaluator evaluator(description, inputs);
    return find_extent(description, evaluator, description.accesses.back(),
                       indices);
  }

  std::optional<Extent> read(Term subscript, Term guard, Interval indices) {
    return extent(Use::read, element * subscript, element, guard, indices);
  }

  detail::Footprint data{description};
  Term i = data.index();
  Term array = data.pointer(data.closure(), 0);
  Term n;

private:
  std::vector<std::uint64_t> inputs;
};

/// The subscripts that some iterations used.
class Touched {
public:
  Touched() = default;
  Touched(Wide lowest, Wide highest) : subscripts({lowest, highest}) {}

  void add(Number subscript) {
    const Interval point = Interval::point(subscript);
    subscripts = hull(subscripts.value_or(point), point);
  }

  void expect_exactly(const std::optional<Extent> &extent) const {
    expect_within(extent);
    EXPECT_TRUE(!extent || extent->is_exact);
  }

  void expect_within(const std::optional<Extent> &extent) const {
    if (extent && !extent->is_exact && !subscripts)
      return;
    ASSERT_EQ(extent.has_value(), subscripts.has_value());
    if (!extent)
      return;
    const Wide first = element * subscripts->low;
    const Wide end = element * (subscripts->high + 1);
    EXPECT_EQ(extent->first,
              extent->is_exact ? first : std::min(first, extent->first));
    EXPECT_EQ(extent->end, extent->is_exact ? end : std::max(end, extent->end));
  }

private:
  std::optional<Interval> subscripts;
};

template <class Check> void for_each_launch(Check check) {
  for (const Number n : {1, 2, 5, 16, 23}) {
    for (const Number begin : {-7, 0, 1, 9}) {
      for (const Number trips : {1, 2, 13, 40}) {
        SCOPED_TRACE(testing::Message() << "n = " << n << ", " << trips
                                        << " trips from " << begin);
        check(n, begin, begin + trips - 1);
        if (testing::Test::HasFailure())
          return;
      }
    }
  }
}

/// For `if (guard(i, n)) use(array[subscript(i, n)])`.
template <class Subscript, class Guard>
void check_flat(Subscript subscript, Guard guard) {
  for_each_launch([&](Number n, Number first, Number last) {
    Touched touched;
    for (Number i = first; i <= last; ++i)
      if (guard(i, n))
        touched.add(subscript(i, n));
    Kernel kernel(n);
    touched.expect_exactly(kernel.read(subscript(kernel.i, kernel.n),
                                       guard(kernel.i, kernel.n),
                                       {first, last}));
  });
}

/// The same inside `for (j = 0; j < trips(i, n); ++j)`.
template <class Trips, class Subscript, class Guard>
void check_nested(Trips trips, Subscript subscript, Guard guard) {
  for_each_launch([&](Number n, Number first, Number last) {
    Touched touched;
    for (Number i = first; i <= last; ++i)
      for (Number j = 0; j < trips(i, n); ++j)
        if (guard(i, j, n))
          touched.add(subscript(i, j, n));
    Kernel kernel(n);
    const Term count = trips(kernel.i, kernel.n);
    const Term j = kernel.data.counter(count);
    touched.expect_exactly(
        kernel.read(subscript(kernel.i, j, kernel.n),
                    j < count && guard(kernel.i, j, kernel.n), {first, last}));
  });
}

TEST(Extent, StridedAccessesMatchEnumeration) {
  check_flat([](auto i, auto) { return i; }, always);
  check_flat([](auto i, auto n) { return (n * i) + 3; }, always);
  check_flat([](auto i, auto n) { return n - 1 - (2 * i); }, always);
  check_flat([](auto i, auto) { return ((i + 7) << 2) | 1; }, always);
  check_flat([](auto i, auto n) { return (i / n * 32) + (i % n); }, always);
  check_flat([](auto i, auto n) { return i * (i - n); }, always);
}

TEST(Extent, GuardedAccessesMatchEnumeration) {
  const auto previous = [](auto i, auto) { return i - 1; };
  check_flat(previous, [](auto i, auto) { return i > 0; });
  check_flat(previous, [](auto i, auto) { return i != 0; });
  check_flat(previous, [](auto i, auto n) { return i == n; });
  check_flat(previous, [](auto i, auto n) { return i >= 1 && i + 1 < n; });
  check_flat(previous, [](auto i, auto n) { return n - i > 2; });
  check_flat(previous, [](auto i, auto n) { return i == 3 || i > n; });
  check_flat(previous, [](auto i, auto n) { return i % n == 1; });
  check_flat(previous, [](auto i, auto) { return (i & 3) == 2; });
  check_flat(previous, [](auto, auto n) { return n > 5; });
}

TEST(Extent, ClampedAccessesMatchEnumeration) {
  check_flat([](auto i, auto n) { return min(i + 1, n - 1); }, always);
  check_flat([](auto i, auto n) { return max(i - 1, n); }, always);
  check_flat([](auto i, auto n) { return choose(i == 0, n - 1, i - 1); },
             always);
}

TEST(Extent, WrappedAccessesMatchEnumeration) {
  check_flat([](auto i, auto n) { return (i + n - 1) % n; }, always);
  check_flat([](auto i, auto n) { return i ^ n; }, always);
  check_flat([](auto i, auto n) { return as_unsigned(i * n, 8); }, always);
  check_flat([](auto i, auto n) { return as_signed((i * n) + 120, 8); },
             always);
  check_flat([](auto i, auto) { return as_unsigned(i - 1, 32); },
             [](auto i, auto n) { return as_unsigned(i - 1, 32) < n; });
}

/// For `x = 3 + i % n` and `y = i / n - 2`, cut to `int`, and a guard on those.
template <class Subscript, class Guard>
void check_box(Subscript subscript, Guard guard) {
  const auto in_box = [](auto function) {
    return [=](auto i, auto n) {
      return function(as_signed(3 + (i % n), 32), as_signed((i / n) - 2, 32));
    };
  };
  check_flat(in_box(subscript), in_box(guard));
}

TEST(Extent, FlattenedBoxesMatchEnumeration) {
  const auto with_guard = [](auto guard) {
    check_box([](auto x, auto y) { return (y * 30) + x; }, guard);
    check_box([](auto x, auto y) { return (y * 30) - x; }, guard);
    check_box([](auto x, auto y) { return (x * 30) - y; }, guard);
    check_box([](auto x, auto y) { return (y / 2 * 30) + (x / 2); }, guard);
    check_box([](auto x, auto) { return x; }, guard);
  };
  with_guard(always);
  with_guard([](auto x, auto y) { return x > 3 && x < 7 && y > -2 && y < 4; });
  with_guard([](auto x, auto y) { return x == 4 && y != -2; });
  with_guard([](auto x, auto y) { return x <= y + 5; });
}

TEST(Extent, FlattenedCubesMatchEnumeration) {
  const auto mirrored = [](auto i, auto n) {
    return (i / (2 * n) * 100) - (i / n % 2 * 30) + ((i + 1) % n);
  };
  check_flat(mirrored, always);
  check_flat(mirrored,
             [](auto i, auto n) { return i / n % 2 > 0 && i % n < 3; });
}

TEST(Extent, AHugeFlattenedBoxIsExact) {
  constexpr Number side = Number{1} << 20;
  constexpr Number pitch = side + 4;
  constexpr Number last = side - 1;
  constexpr Interval cells{0, (side * side) - 1};
  Kernel grid(side);
  const Term x = as_signed(grid.i % grid.n, 32);
  const Term y = as_signed(grid.i / grid.n, 32);
  const Term is_inside = x > 0 && x < last && y > 0 && y < last;
  Touched(0, (last * pitch) + last)
      .expect_exactly(grid.read((y * pitch) + x, true, cells));
  Touched(-last, last * pitch)
      .expect_exactly(grid.read((y * pitch) - x, true, cells));
  Touched(pitch - (last - 1), ((last - 1) * pitch) - 1)
      .expect_exactly(grid.read((y * pitch) - x, is_inside, cells));
  Touched(1, cells.high - (2 * side) - 1)
      .expect_exactly(grid.read(grid.i - side, is_inside, cells));
}

TEST(Extent, OneEvaluatorServesSeveralRanges) {
  Description description;
  detail::Footprint data{description};
  data.access(Use::read, data.closure(), data.index() % 8, 1, true);
  const std::vector<std::uint64_t> inputs{0};
  Evaluator evaluator(description, inputs);
  const auto end_for = [&](Interval indices) {
    return find_extent(description, evaluator, description.accesses[0], indices)
        .value()
        .end;
  };
  EXPECT_EQ(end_for({0, 3}), 4);
  EXPECT_EQ(end_for({0, 11}), 8);
  EXPECT_EQ(end_for({8, 9}), 2);
}

TEST(Extent, InnerLoopsMatchEnumeration) {
  const auto row_major = [](auto i, auto j, auto n) { return (i * n) + j; };
  const auto width = [](auto, auto n) { return n - 1; };
  check_nested(width, row_major, always);
  check_nested(
      width, [](auto i, auto j, auto) { return i - (50 * j); }, always);
  check_nested(width, row_major,
               [](auto i, auto j, auto) { return j > 0 && j != i; });
  check_nested([](auto, auto) { return 3; },
               [](auto i, auto j, auto) { return i + j - 1; },
               [](auto i, auto j, auto n) { return i + j > 0 && i + j <= n; });
}

TEST(Extent, TriangularLoopsMatchEnumeration) {
  const auto below = [](auto i, auto) { return i; };
  const auto above = [](auto i, auto n) { return n - i; };
  check_nested(
      below, [](auto i, auto j, auto n) { return (i * n) + j; }, always);
  check_nested(below, [](auto i, auto j, auto) { return i - j; }, always);
  check_nested(
      below, [](auto i, auto j, auto) { return (i * (i - 1) / 2) + j; },
      always);
  check_nested(
      above, [](auto i, auto j, auto n) { return (i * n) + i + j; }, always);
}

TEST(Extent, RandomGuardedNestsHoldEveryAccess) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    std::array<Number, 8> c{};
    for (Number &coefficient : c)
      coefficient = static_cast<Number>(random() % 11) - 5;
    const auto subscript = [&](auto i, auto j) {
      return (c[0] * i) + (c[1] * j) + as_signed(c[2] * i * j, 5);
    };
    const auto guard = [&](auto i, auto j) {
      return (c[3] * i) - j <= c[4] && (i + j != c[5] || (i & c[6]) == 0);
    };

    Touched touched;
    for (Number i = -6; i <= 20; ++i)
      for (Number j = 0; j < i + c[7]; ++j)
        if (guard(i, j))
          touched.add(subscript(i, j));
    Kernel kernel(c[7]);
    const Term j = kernel.data.counter(kernel.i + kernel.n);
    touched.expect_within(
        kernel.read(subscript(kernel.i, j),
                    j < kernel.i + kernel.n && guard(kernel.i, j), {-6, 20}));
  }
}

TEST(Extent, IsExactOnRangesTooLongToEnumerate) {
  constexpr Number side = Number{1} << 20;
  constexpr Interval cells{0, (side * side) - 1};
  Kernel grid(side);
  const Term i = grid.i;
  const Term n = grid.n;
  Touched(0, cells.high - 1)
      .expect_exactly(grid.read(i - 1, i % n != 0, cells));
  Touched(side, cells.high)
      .expect_exactly(grid.read(i + n, i / n < n - 1, cells));
  Touched(0, cells.high)
      .expect_exactly(grid.read((i + 1) % (n * n), true, cells));

  const Term j = grid.data.counter(i);
  Touched(side, cells.high - 1)
      .expect_exactly(grid.read((i * n) + j, j < i, {0, side - 1}));
}

TEST(Extent, OffsetsBeyond64BitsDoNotOverflow) {
  constexpr Number stride = std::numeric_limits<Number>::max();
  Kernel kernel(stride);
  Touched(Wide{stride} * -4, Wide{stride} * 1000)
      .expect_exactly(kernel.read(kernel.i * kernel.n, true, {-4, 1000}));
}

TEST(Extent, NarrowInputsAreSigned) {
  Kernel kernel(0xFFFFFFFD, 4);
  Touched(-3, 6).expect_exactly(kernel.read(kernel.i + kernel.n, true, {0, 9}));
}

TEST(Extent, ASearchThatGivesUpKeepsSafeBounds) {
  constexpr Number last = 1000000;
  Kernel kernel(0);
  // No interval can tell that no square leaves 3.
  const auto extent = kernel.read(
      kernel.i, kernel.i * kernel.i % 4 == 3 || kernel.i == last / 2,
      {0, last});
  ASSERT_TRUE(extent);
  EXPECT_FALSE(extent->is_exact);
  Touched(last / 2, last / 2).expect_within(extent);
}

TEST(Extent, AGuardOnDataIsAssumedToHoldButIsNotExact) {
  Kernel kernel(0);
  const auto extent =
      kernel.read(kernel.i, kernel.i > 2 && kernel.data.maybe(), {0, 9});
  ASSERT_TRUE(extent);
  EXPECT_EQ(extent->first, 3 * element);
  EXPECT_EQ(extent->end, 10 * element);
  EXPECT_FALSE(extent->is_exact);
}

TEST(Extent, AnAccessOfNoBytesIsNotMade) {
  Kernel kernel(0);
  EXPECT_FALSE(kernel.extent(Use::read, kernel.i, kernel.n, true, {0, 9}));

  const auto growing =
      kernel.extent(Use::read, kernel.i, kernel.i, true, {0, 9});
  ASSERT_TRUE(growing);
  EXPECT_EQ(growing->first, 1);
  EXPECT_EQ(growing->end, 18);
}

TEST(Extent, OnlyASureFillThatDoesNotWrapIsFilled) {
  Kernel kernel(0);
  const auto is_filled = [&](Use use, Term guard, Interval indices) {
    return kernel.extent(use, as_signed(kernel.i, 8), 1, guard, indices)
        .value()
        .is_filled;
  };
  EXPECT_TRUE(is_filled(Use::fill, true, {0, 127}));
  EXPECT_FALSE(is_filled(Use::fill, true, {0, 128}));
  EXPECT_FALSE(is_filled(Use::write, true, {0, 128}));
  EXPECT_FALSE(is_filled(Use::read, true, {0, 127}));
  EXPECT_FALSE(is_filled(Use::fill, kernel.data.maybe(), {0, 127}));
}

TEST(Extent, AWriteIsFilledIfTheLaunchLeavesNoGap) {
  Kernel kernel(5);
  const Term i = kernel.i, n = kernel.n;
  const auto is_filled = [&](Term subscript, Interval indices,
                             Term guard = true) {
    return kernel
        .extent(Use::write, element * subscript, element, guard, indices)
        .value()
        .is_filled;
  };
  const Term x = as_signed(i % n + 1, 32), y = as_signed(i / n - 2, 32);
  EXPECT_TRUE(is_filled(y * 5 + x, {0, 19}));
  EXPECT_TRUE(is_filled(x * 4 - y, {0, 19}));
  EXPECT_TRUE(is_filled((i / n / 2) * 10 + (i / n % 2) * 5 + x, {0, 29}));
  EXPECT_TRUE(is_filled(i * (n - 4), {3, 9}, n > 0));
  EXPECT_FALSE(is_filled(y * 6 + x, {0, 19}));
  EXPECT_FALSE(is_filled(x * 4 + y, {0, 18}));
  EXPECT_FALSE(is_filled(y * 5 + x, {0, 19}, i != 7));
  EXPECT_FALSE(is_filled(y * 5 + x, {0, 19}, kernel.data.maybe()));
}

TEST(Extent, NoWriteWithAGapIsFilled) {
  std::mt19937 random(1);
  const auto between = [&](Number low, Number high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  int filled = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const Number width = between(1, 4), height = between(1, 3);
    const Number shift = between(-1, 1) * between(0, 1), bits = between(5, 7);
    const Number a = between(-2, 2), b = between(-5, 5), c = between(-9, 9);
    const auto subscript = [&](auto i) {
      const auto row = (i + shift) / width;
      return as_signed(a * ((i + shift) % width) + b * (row % height), bits) +
             c * (row / height);
    };
    const Number first = between(-1, 1) * between(0, 1);
    const Number count = (width * height * between(1, 3)) + (trial % 4 == 0);
    std::set<Number> stored;
    for (Number i = first; i < first + count; ++i)
      stored.insert(subscript(i));

    Kernel kernel(0);
    const auto extent =
        kernel.extent(Use::write, element * subscript(kernel.i), element, true,
                      {first, first + count - 1});
    if (extent.value().is_filled) {
      ++filled;
      ASSERT_EQ(static_cast<Number>(extent->end - extent->first),
                element * static_cast<Number>(stored.size()))
          << "trial " << trial;
    }
  }
  EXPECT_GT(filled, 250);
}

TEST(AllExtents, HoldUntilTheIndicesOrANumberInThemChange) {
  Description description;
  detail::Footprint data(description);
  const Term array = data.pointer(data.closure(), 0);
  const Term stride = data.scalar(data.closure(), 8, 8);
  const Term limit = data.scalar(data.closure(), 16, 8);
  data.access(Use::read, array, stride * data.index(), 1, data.index() < limit);

  const auto find = [&](const std::vector<std::uint64_t> &inputs, Wide last) {
    return find_all_extents(description, inputs, {0, last});
  };
  const auto end_of = [](const auto &extents) {
    return static_cast<Number>(extents->by_access.at(0).value().end);
  };
  const auto first = find({0, 4096, 2, 100}, 9);
  EXPECT_EQ(end_of(first), 19);
  EXPECT_EQ(find({64, 8192, 2, 100}, 9), first);
  EXPECT_EQ(end_of(find({0, 4096, 3, 100}, 9)), 28);
  EXPECT_EQ(end_of(find({0, 4096, 3, 100}, 10)), 31);
  EXPECT_EQ(end_of(find({0, 4096, 3, 5}, 10)), 13);
}

} // namespace
} // namespace apollo::runtime
