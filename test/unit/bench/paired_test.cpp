#include "../../bench/paired.hpp"

#include <gtest/gtest.h>

#include <set>

namespace apollo::bench {
namespace {

/// 1 to `count`, in descending order.
Series ranks(int count) {
  Series values(count);
  std::iota(values.rbegin(), values.rend(), 1);
  return values;
}

TEST(Median, IsTheMiddleOrTheMeanOfTwo) {
  EXPECT_EQ(median({4}), 4);
  EXPECT_EQ(median({900, 1, 3}), 3);
  EXPECT_EQ(median({900, 1, 3, 2}), 2.5);
}

TEST(Median, DecidesWhoIsFastest) {
  EXPECT_EQ(fastest({{1, 5, 5}, {4, 4, 900}, {6, 6, 6}}), 1U);
}

TEST(Estimate, HasTheRanksOfTheSignTest) {
  for (const auto &[count, low] :
       {std::pair{6, 1}, {15, 4}, {21, 6}, {100, 40}, {2000, 956}}) {
    const Estimate result = estimate(ranks(count));
    EXPECT_EQ(result.median, (count + 1) / 2.0);
    EXPECT_EQ(result.low, low);
    EXPECT_EQ(result.high, count + 1 - low);
  }
}

TEST(Estimate, TooFewValuesBoundNothing) {
  EXPECT_EQ(estimate(ranks(5)).low, -HUGE_VAL);
  EXPECT_EQ(estimate(ranks(5)).high, HUGE_VAL);
}

TEST(Estimate, CoversTheMedianOfSkewedNoise) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> median_of_one(0, 2);
  int covered = 0;
  for (int trial = 0; trial < 10000; ++trial) {
    Series values(fewest_rounds);
    for (double &value : values)
      value = median_of_one(random);
    const Estimate result = estimate(values);
    covered += result.low <= 1 && 1 <= result.high;
  }
  EXPECT_GE(covered, 9500);
  EXPECT_LE(covered, 9800);
}

TEST(Pairing, KeepsEachRoundApart) {
  EXPECT_EQ(ratios({2, 30, 8}, {1, 10, 16}), (Series{2, 3, 0.5}));
  EXPECT_EQ(differences({2, 30, 8}, {1, 10, 16}), (Series{1, 20, -8}));
}

TEST(Interleave, RunsEveryArmOnceARoundInChangingOrder) {
  double calls = 0;
  const Arm position = [&] { return calls++; };
  const auto series = interleave({position, position, position}, 50);
  ASSERT_EQ(series.size(), 3U);

  std::set<Series> orders;
  for (int round = 0; round < 50; ++round) {
    Series order;
    for (const Series &arm : series)
      order.push_back(arm.at(round) - (3 * round));
    EXPECT_EQ(std::set(order.begin(), order.end()),
              (std::set<double>{0, 1, 2}));
    orders.insert(order);
  }
  EXPECT_EQ(orders.size(), 6U);
}

Verdict judge_at(Estimate figure, double control_error, int rounds = 15) {
  return judge(figure, control_error, rounds, {/*limit=*/1.1, /*margin=*/0.1});
}

TEST(Verdict, NeedsTheWholeIntervalOnOneSide) {
  EXPECT_EQ(judge_at({1.0, 0.9, 1.1}, 0), Verdict::met);
  EXPECT_EQ(judge_at({1.3, 1.2, 1.4}, 0), Verdict::missed);
  EXPECT_EQ(judge_at({1.0, 0.9, 1.2}, 0), Verdict::unresolved);
  EXPECT_EQ(judge_at({1.2, 1.0, 1.4}, 0), Verdict::unresolved);
}

TEST(Verdict, IsUnresolvedIfTheControlIsOffByMoreThanTheMargin) {
  EXPECT_EQ(judge_at({1.0, 1.0, 1.0}, 0.09), Verdict::met);
  EXPECT_EQ(judge_at({1.0, 1.0, 1.0}, 0.11), Verdict::unresolved);
  EXPECT_EQ(judge_at({2.0, 2.0, 2.0}, -0.11), Verdict::unresolved);
}

TEST(Verdict, IsUnresolvedAfterTooFewRounds) {
  EXPECT_EQ(judge_at({1.0, 1.0, 1.0}, 0, 14), Verdict::unresolved);
}

} // namespace
} // namespace apollo::bench
