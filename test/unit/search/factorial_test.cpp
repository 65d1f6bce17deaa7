#include "surfaces.hpp"
#include "tuning/search/effects.hpp"

#include <gtest/gtest.h>

#include <set>
#include <utility>

namespace apollo::runtime {
namespace {

using Factor = std::vector<std::size_t>;

double share_of(const Search &search, const Factor &factor) {
  for (const Share &share : search.shares())
    if (share.attributes == factor)
      return share.share;
  return -1;
}

TEST(Factorial, SharesAreSquaredEffectsOverTheirSum) {
  // cost = 40 + 20a + 10b + 5ab; the attribute between them never varies.
  const std::vector<Attribute> attributes{
      {"a", 2, true}, {"fixed", 1, true}, {"b", 2, false}};
  const Space space(attributes, all_points(attributes));
  Search search(space, SearchMethod::factorial);
  EXPECT_TRUE(search.shares().empty());
  run_search(search, {15, 25, 45, 75});
  ASSERT_EQ(search.shares().size(), 3U);
  EXPECT_EQ(search.shares().front().attributes, Factor{0});
  EXPECT_NEAR(share_of(search, {0}), 400.0 / 525, 1e-12);
  EXPECT_NEAR(share_of(search, {2}), 100.0 / 525, 1e-12);
  EXPECT_NEAR(share_of(search, {0, 2}), 25.0 / 525, 1e-12);
}

TEST(Factorial, StandInsReplaceMissingCorners) {
  const std::vector<Attribute> attributes{{"a", 5, true}, {"b", 5, true}};
  std::vector<Point> points;
  std::vector<double> costs;
  for (const Point &point : all_points(attributes))
    if (point[0] % 4 != 0 || point[1] % 4 != 0) {
      points.push_back(point);
      costs.push_back(10 - static_cast<double>(point[0]));
    }
  const Space space(attributes, points);
  Search search(space, SearchMethod::factorial);
  EXPECT_EQ(run_search(search, costs).regret, 0);
  EXPECT_NEAR(share_of(search, {0}), 1, 1e-9);
  EXPECT_NEAR(share_of(search, {1}), 0, 1e-9);
}

TEST(Factorial, AnOutlierDoesNotDistortTheShares) {
  const std::vector<Attribute> attributes(4, {"", 2, true});
  const Space space(attributes, all_points(attributes));
  for (std::size_t unlucky = 0; unlucky < space.size(); ++unlucky) {
    Search search(space, SearchMethod::factorial);
    bool has_struck = false;
    while (const auto asked = search.ask()) {
      const bool strikes = asked == unlucky && !std::exchange(has_struck, true);
      search.tell((space.point(*asked)[2] == 0 ? 1 : 2) * (strikes ? 10 : 1));
    }
    EXPECT_NEAR(share_of(search, {2}), 1, 1e-9) << unlucky;
  }
}

TEST(Factorial, FindsAnOptimumThatNoCornerHintsAt) {
  const std::vector<Attribute> attributes{{"a", 7, true}, {"b", 2, true}};
  const Space space(attributes, all_points(attributes));
  Search search(space, SearchMethod::factorial);
  const std::vector<double> by_a{4, 2, 1, 2, 3, 3.5, 4};
  std::vector<double> costs(space.size());
  for (std::size_t i = 0; i < space.size(); ++i)
    costs[i] = by_a[space.point(i)[0]] * (space.point(i)[1] == 0 ? 2 : 1);
  EXPECT_EQ(run_search(search, costs).regret, 0);
  EXPECT_NEAR(share_of(search, {0}), 0, 1e-9);
}

TEST(Factorial, EqualCostsGiveSharesOfZero) {
  const auto shares =
      shares_of_variation(corner_design(2, 4), {0.1, 0.1, 0.1, 0.1}, true);
  ASSERT_EQ(shares.size(), 3U);
  EXPECT_EQ(shares.front().share, 0);
}

TEST(Factorial, DesignsAreOrthogonalAndSmall) {
  for (std::size_t factors = 1; factors <= 70; ++factors) {
    const auto design = corner_design(factors, 20);
    EXPECT_LE(design.size(), std::max<std::size_t>(20, 2 * factors));
    EXPECT_EQ(std::set(design.begin(), design.end()).size(), design.size());
    for (std::size_t i = 0; i < factors; ++i)
      for (std::size_t j = 0; j < i; ++j) {
        double sum = 0;
        for (const Levels &levels : design)
          sum += levels[i] * levels[j];
        ASSERT_EQ(sum, 0) << factors;
      }
  }
}

} // namespace
} // namespace apollo::runtime
