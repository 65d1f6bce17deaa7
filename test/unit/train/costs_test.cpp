#include "recording.hpp"
#include "train/costs.hpp"

#include <gtest/gtest.h>

namespace apollo::tune {
namespace {

double typical(std::vector<double> times) {
  return typical_time(times).nanoseconds;
}

Costs costs_of(const Recording &recording) {
  const Kernel kernel = recording.dataset().kernels.front();
  return estimate_costs(kernel, kernel.timings);
}

double second_over_first(const CellCosts &cell) {
  return cell.variants[1].nanoseconds / cell.variants[0].nanoseconds;
}

TEST(TypicalTime, IsTheMeanOfTheMiddle) {
  EXPECT_DOUBLE_EQ(typical({13, 10, 20, 11, 15}), 13);
  EXPECT_DOUBLE_EQ(typical({10, 11}), 10.5);
  EXPECT_DOUBLE_EQ(typical({7}), 7);
  EXPECT_TRUE(std::isinf(typical({})));
}

TEST(TypicalTime, IgnoresOutliers) {
  EXPECT_DOUBLE_EQ(typical({1000, 10}), 10);
  EXPECT_DOUBLE_EQ(typical({1000, 10, 900, 10, 10}), 10);
}

TEST(TypicalTime, CountsSlowLaunchesThatAreAHabit) {
  std::vector<double> times(60, 10);
  times.resize(100, 100);
  EXPECT_DOUBLE_EQ(typical(times), ((40 * 10) + (20 * 100)) / 60.0);
}

TEST(TypicalTime, IsUnsureOfTimesWithTwoModes) {
  std::vector<double> times(60, 10);
  times.resize(100, 20);
  EXPECT_NEAR(typical_time(times).error, 0.062, 0.001);
}

TEST(Costs, DoNotFavourTheVariantWithTheSmallerLaunchesOfAClass) {
  Recording recording;
  recording.add_exact(1024, {{"b", 1.1 * 10240}});
  recording.add_exact(1500, {{"a", 15000}});
  EXPECT_NEAR(second_over_first(costs_of(recording)[0]), 1.1, 1e-3);
}

TEST(Costs, DoNotFavourTheVariantWithMoreOfAQuietRun) {
  Recording recording;
  for (int round = 0; round < 30; ++round)
    recording.add(round < 5 ? "a" : "b", 1000, round < 5 ? 1000 : 1100);
  recording.start_run();
  for (int round = 0; round < 30; ++round)
    recording.add(round < 5 ? "b" : "a", 1000, round < 5 ? 2200 : 2000);
  EXPECT_NEAR(second_over_first(costs_of(recording)[0]), 1.1, 0.03);
}

TEST(Costs, KeepTheDifferenceBetweenRunsOfOneVariantEach) {
  Recording recording;
  recording.add_exact(1000, {{"a", 1000}});
  recording.start_run();
  recording.add_exact(1000, {{"b", 2000}});
  EXPECT_DOUBLE_EQ(second_over_first(costs_of(recording)[0]), 2);
}

TEST(Costs, FillAGapFromBothSidesAndNeverFlatter) {
  Recording recording;
  recording.add_exact(1000, {{"a", 1000}, {"b", 2500}});
  recording.add_exact(2000, {{"a", 2000}});
  recording.add_exact(4000, {{"a", 4000}, {"b", 4000}});
  const Estimate gap = costs_of(recording)[1].variants[1];
  EXPECT_EQ(gap.samples, 0U);
  EXPECT_GT(gap.nanoseconds, 3000);
  EXPECT_LT(gap.nanoseconds, 3300);
}

TEST(Costs, DoNotShrinkAnOverheadToSizesNeverTried) {
  Recording recording;
  recording.add_exact(100, {{"a", 100}});
  recording.add_exact(100000, {{"a", 100000}, {"b", 50000}});
  EXPECT_GE(costs_of(recording)[0].variants[1].nanoseconds, 50000);
}

TEST(Costs, ReplaceALoneColdSample) {
  Recording recording;
  for (const std::uint64_t size : {1000, 1600, 2200}) {
    const auto time = static_cast<double>(size);
    recording.add("a", size, size == 1600 ? 100 * time : time);
    recording.add("b", size, 2 * time);
  }
  EXPECT_NEAR(second_over_first(costs_of(recording)[1]), 2, 0.25);
}

TEST(Costs, KeepAWellMeasuredCliff) {
  Recording recording;
  recording.add_exact(1000, {{"a", 1000}, {"b", 1200}});
  recording.add_exact(1600, {{"a", 8000}, {"b", 1920}});
  recording.add_exact(2200, {{"a", 2200}, {"b", 2640}});
  EXPECT_NEAR(second_over_first(costs_of(recording)[1]), 0.24, 0.01);
}

TEST(Costs, SurviveEmptyLaunchesAndAClockThatReadsZero) {
  Recording recording;
  recording.add_exact(0, {{"a", 0}, {"b", 50}});
  recording.add_exact(1, {{"a", 0}, {"b", 50}});
  recording.add_exact(2, {{"a", 0}, {"b", 50}});
  EXPECT_EQ(choice_for(recording.tree(), 0), "a");
}

TEST(CellWeights, RespectBothLaunchesAndTime) {
  Recording recording;
  recording.add_exact(100, {{"a", 100}}, {}, 999);
  recording.add_exact(10000000, {{"a", 9990000}});
  const std::vector<double> weights = cell_weights(costs_of(recording));
  EXPECT_NEAR(weights[0], 0.25 + (0.25 * 0.999) + (0.25 / 101), 1e-9);
  EXPECT_NEAR(weights[0] + weights[1], 1, 1e-9);
}

} // namespace
} // namespace apollo::tune
