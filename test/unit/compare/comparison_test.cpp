#include "compare/comparison.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace apollo::tune {
namespace {

TimeChange change_with_ratios_from(double first, std::size_t rounds) {
  std::vector<double> as_written(rounds);
  std::iota(as_written.begin(), as_written.end(), first);
  return TimeChange::of(as_written, std::vector<double>(rounds, 10));
}

TEST(TimeChange, HasTheSignTestsInterval) {
  EXPECT_EQ(change_with_ratios_from(11, 15).speed_up, 1.8);
  EXPECT_EQ(change_with_ratios_from(11, 15).interval, std::pair(1.4, 2.2));
  EXPECT_EQ(change_with_ratios_from(11, 6).interval, std::pair(1.1, 1.6));
  EXPECT_FALSE(change_with_ratios_from(11, 5).interval);
}

TEST(TimeChange, SaysWhetherTheNoiseHidesIt) {
  const auto sentence = [](double first, std::size_t rounds) {
    Comparison comparison{};
    comparison.whole = change_with_ratios_from(first, rounds);
    return speed_sentence(comparison).substr(0, 21);
  };
  EXPECT_EQ(sentence(11, 15), "Tuning made it faster");
  EXPECT_EQ(sentence(5, 15), "The noise hides any s");
  EXPECT_EQ(sentence(1, 6), "Tuning made it slower");
}

runtime::Profile rank_with(std::vector<runtime::LoopProfile> loops) {
  return {"tune", 0, 2, 10, std::move(loops), {}};
}

TEST(Comparison, JoinsARegionsLoopsAndTakesTheMeanOfTheRanks) {
  const auto loop = [](const char *location, const char *variant,
                       double seconds) {
    return runtime::LoopProfile{
        "group", location, "f", false, {{variant, 1, seconds}}};
  };
  const auto tuned =
      rank_with({loop("a:1:1", "simd", 1), loop("a:5:1", "omp", 2)});
  const Comparison result =
      compare_rounds({{{10,
                        {rank_with({loop("a:1:1", runtime::as_written, 5)}),
                         rank_with({loop("a:1:1", runtime::as_written, 7)})}},
                       {7, {tuned, tuned}}}});
  ASSERT_EQ(result.loops.size(), 1U);
  EXPECT_EQ(result.loops[0].places, 2U);
  EXPECT_EQ(result.loops[0].variant, "omp");
  EXPECT_EQ(result.loops[0].time.as_written, 6);
  EXPECT_EQ(result.loops[0].time.tuned, 3);
  EXPECT_EQ(result.outside_loops.speed_up, 1);
}

} // namespace
} // namespace apollo::tune
