#include "recording.hpp"

#include <gtest/gtest.h>

namespace apollo::tune {
namespace {

TEST(KernelTree, SplitsAtTheClassBoundaryNearestTheCrossing) {
  Recording recording;
  for (double size = 100; size < 1e6; size *= 1.3)
    recording.add_exact(std::llround(size),
                        {{"seq", 10 * size}, {"omp", 20480 + (5 * size)}});
  const runtime::Tree tree = recording.tree();
  ASSERT_EQ(tree.nodes().size(), 3U);
  EXPECT_EQ(tree.threshold, 4095);
  EXPECT_EQ(choice_for(tree, 4095), "seq");
  EXPECT_EQ(choice_for(tree, 4096), "omp");
}

TEST(KernelTree, FindsTheCrossingBetweenDistantSizes) {
  Recording recording;
  for (const double size : {100.0, 1e7})
    recording.add_exact(std::llround(size),
                        {{"seq", 10 * size}, {"omp", 20480 + (5 * size)}});
  EXPECT_EQ(recording.tree().threshold, 4095);
}

TEST(KernelTree, RanksVariantsWithTheirRelativeCosts) {
  Recording recording;
  recording.add_exact(1000, {{"a", 3000}, {"b", 1000}, {"c", 1250}});
  std::vector<std::pair<std::string, double>> ranking;
  for (const auto &[variant, cost] : ranking_for(recording.tree(), 1000))
    ranking.emplace_back(variant, cost);
  EXPECT_EQ(ranking, (decltype(ranking){{"b", 1}, {"c", 1.25}, {"a", 3}}));
}

// Counting labels would choose `fragile`: it wins seven launches of ten.
TEST(KernelTree, MinimisesLostTimeNotMiscounts) {
  Recording recording;
  for (int round = 0; round < 500; ++round) {
    recording.add("fragile", 1000, round % 10 < 7 ? 950 : 10000);
    recording.add("steady", 1000, 1000);
  }
  EXPECT_EQ(choice_for(recording.tree(), 1000), "steady");
}

TEST(KernelTree, DoesNotTrustTheLuckySampleOfAnErraticVariant) {
  Recording recording;
  for (const double erratic : {900, 50000}) {
    recording.add("erratic", 1000, erratic);
    recording.add("steady", 1000, 1000);
  }
  EXPECT_EQ(choice_for(recording.tree(), 1000), "steady");
}

TEST(KernelTree, CaresForSmallLaunchesThatTakeNoTime) {
  Recording recording;
  recording.add_exact(100, {{"seq", 120}, {"simd", 100}});
  recording.add_exact(10000000, {{"seq", 1e7}, {"simd", 1.2e7}});
  EXPECT_EQ(choice_for(recording.tree(), 100), "simd");
}

TEST(KernelTree, LetsANearTieFollowItsNeighbours) {
  Recording recording;
  for (double size = 1024; size < 1e6; size *= 2)
    recording.add_exact(
        std::llround(size),
        {{"a", size}, {"b", size * (size == 8192 ? 0.98 : 1.1)}});
  EXPECT_EQ(recording.tree().nodes().size(), 1U);
}

TEST(KernelTree, KeepsSituationsApart) {
  const Features inside{{"context", "in_parallel"}, {"index_type", "range"}};
  const Features list{{"context", "top_level"}, {"index_type", "list"}};
  const Features range{{"context", "top_level"}, {"index_type", "range"}};
  Recording recording;
  recording.add_exact(9000, {{"seq", 2000}, {"simd", 1500}}, inside);
  recording.add_exact(9000, {{"seq", 2000}, {"omp", 2500}}, list);
  recording.add_exact(9000, {{"seq", 2000}, {"omp", 1000}}, range);
  const runtime::Tree tree = recording.tree();
  EXPECT_EQ(ranking_for(tree, 9000, inside).size(), 2U);
  EXPECT_EQ(choice_for(tree, 9000, inside), "simd");
  EXPECT_EQ(choice_for(tree, 9000, list), "seq");
  EXPECT_EQ(choice_for(tree, 9000, range), "omp");
  EXPECT_EQ(choice_for(tree, 9000, {{"context", "resident"}}), "omp");
}

} // namespace
} // namespace apollo::tune
