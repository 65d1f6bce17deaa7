#include "Footprint/Density.h"

#include "Terms.h"

#include <set>

namespace apollo {
namespace {

class DensityTest : public Terms {
protected:
  /// For a write to an array of doubles.
  bool dense(Term Subscript, const Guard &Conditions = {},
             std::int64_t Elements = 1) {
    return isDense(
        {Use::Write, 1, mul(num(8), Subscript), num(8 * Elements), Conditions});
  }

  /// The variable of `for (j = 0; j < n; ++j)`.
  const Term J = Pool.counter(N);
  const Term InLoop = less(J, N);
};

TEST_F(DensityTest, TheStrideMustBeTheSize) {
  EXPECT_TRUE(dense(I));
  EXPECT_TRUE(dense(add(I, N)));
  EXPECT_TRUE(dense(sub(N, I)));
  EXPECT_TRUE(dense(N));
  EXPECT_TRUE(dense(mul(num(2), I), {}, 2));
  EXPECT_FALSE(dense(mul(num(2), I)));
  EXPECT_FALSE(dense(mul(N, I)));
}

TEST_F(DensityTest, ABlockMayHaveASizeKnownAtLaunch) {
  EXPECT_TRUE(isDense({Use::Write, 1, mul(I, N), N, {}}));
  EXPECT_FALSE(isDense({Use::Write, 1, mul(I, N), M, {}}));
  EXPECT_FALSE(isDense({Use::Write, 1, mul(I, N), I, {}}));
  EXPECT_FALSE(isDense({Use::Write, 1, I, Pool.data(), {}}));
}

TEST_F(DensityTest, TheSubscriptMustBeLinear) {
  EXPECT_FALSE(dense(mul(I, I)));
  EXPECT_FALSE(dense(Pool.make(Op::Rem, I, N)));
  EXPECT_FALSE(dense(Pool.data()));
}

TEST_F(DensityTest, WrappingIsLeftToTheRuntime) {
  EXPECT_TRUE(dense(Pool.asSigned(add(I, N), 32)));
}

TEST_F(DensityTest, OnlyAnInvariantGuardIsAllowed) {
  EXPECT_TRUE(dense(I, {less(N, M)}));
  EXPECT_FALSE(dense(I, {less(Pool.make(Op::Rem, I, num(2)), num(1))}));
  EXPECT_FALSE(dense(I, {Pool.maybe()}));
  EXPECT_FALSE(dense(add(mul(I, N), J), {InLoop, less(J, M)}));
}

TEST_F(DensityTest, RowsMustBeAsLongAsTheirPitch) {
  EXPECT_TRUE(dense(add(mul(I, N), J), {InLoop}));
  EXPECT_TRUE(dense(sub(mul(I, N), J), {InLoop}));
  EXPECT_FALSE(dense(add(mul(I, M), J), {InLoop}));
  EXPECT_FALSE(dense(add(mul(I, add(N, num(1))), J), {InLoop}));
}

TEST_F(DensityTest, WithoutItsTestALoopRunsOnceMore) {
  EXPECT_TRUE(dense(add(mul(I, add(N, num(1))), J)));
  EXPECT_FALSE(dense(add(mul(I, add(N, num(2))), J)));
}

TEST_F(DensityTest, ALoopThatRunsHasAPositiveTripCount) {
  const Term Trips = sub(Pool.make(Op::Max, M, N), M);
  const Term K = Pool.counter(Trips);
  EXPECT_TRUE(dense(add(mul(I, sub(N, M)), K), {less(K, Trips)}));
  EXPECT_FALSE(dense(add(mul(I, N), K), {less(K, Trips)}));
}

TEST_F(DensityTest, NestsAreDenseInAnyOrderOfInnerLoops) {
  const Term K = Pool.counter(M);
  const Guard InBoth{InLoop, less(K, M)};
  EXPECT_TRUE(dense(add(mul(add(mul(I, N), J), M), K), InBoth));
  EXPECT_TRUE(dense(add(mul(add(mul(I, M), K), N), J), InBoth));
  EXPECT_FALSE(dense(add(mul(add(mul(I, N), J), N), K), InBoth));
}

TEST_F(DensityTest, ColumnsAreNotDenseForAnUnknownRange) {
  EXPECT_FALSE(dense(add(mul(J, M), I), {InLoop}));
}

TEST_F(DensityTest, TrianglesAreNotDense) {
  const Term K = Pool.counter(I);
  EXPECT_FALSE(dense(add(mul(I, N), K), {less(K, I)}));
  // The inner loop does not run in every iteration.
  const Term Odd = Pool.make(Op::BitAnd, I, num(1));
  EXPECT_FALSE(dense(I, {less(Pool.counter(Odd), Odd)}));
}

TEST_F(DensityTest, WhatIsProvedHasNoGapWhenEnumerated) {
  int Proved = 0;
  for (int Outer = -8; Outer <= 8; ++Outer) {
    for (int Inner = -4; Inner <= 4; ++Inner) {
      for (const int Trips : {1, 2, 3, 4}) {
        for (const int Elements : {1, 2}) {
          const Term K = Pool.counter(num(Trips));
          if (!dense(add(mul(num(Outer), I), mul(num(Inner), K)),
                     {less(K, num(Trips))}, Elements))
            continue;
          ++Proved;
          std::set<int> Written;
          for (int Step = 0; Step < 3 * Trips; ++Step)
            for (int Part = 0; Part < Elements; ++Part)
              Written.insert((Outer * (Step / Trips)) +
                             (Inner * (Step % Trips)) + Part);
          EXPECT_EQ(*Written.rbegin() - *Written.begin() + 1,
                    static_cast<int>(Written.size()))
              << Outer << " * i + " << Inner << " * j, j < " << Trips;
        }
      }
    }
  }
  EXPECT_GE(Proved, 32);
}

} // namespace
} // namespace apollo
