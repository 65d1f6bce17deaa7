#include "surfaces.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace apollo::runtime {
namespace {

Space grid(const std::vector<Attribute> &attributes) {
  return {attributes, all_points(attributes)};
}

std::size_t times_asked(const Outcome &outcome, std::size_t alternative) {
  return std::count(outcome.asked.begin(), outcome.asked.end(), alternative);
}

TEST(Space, RefusesPointsOutsideOrTwice) {
  const std::vector<Attribute> attributes{{"a", 2, true}};
  EXPECT_THROW(Space(attributes, {{2}}), std::invalid_argument);
  EXPECT_THROW(Space(attributes, {{0, 0}}), std::invalid_argument);
  EXPECT_THROW(Space(attributes, {{1}, {1}}), std::invalid_argument);
}

TEST(Space, ANeighbouringSizeIsNearerThanAnotherKind) {
  const Space space({{"kind", 2, false}, {"size", 5, true}}, {{1, 4}, {0, 2}});
  EXPECT_EQ(space.nearest({0, 4}, [](auto) { return true; }), 1U);
  EXPECT_EQ(space.nearest({0, 2}, [](auto i) { return i != 1; }), 0U);
  EXPECT_FALSE(space.nearest({0, 2}, [](auto) { return false; }));
}

TEST(BruteForce, InterleavesAndDropsTheClearlySlowerAtOnce) {
  const Space space = grid({{"a", 6, false}});
  Search search(space, SearchMethod::brute_force);
  Outcome outcome = run_search(search, {9, 8, 7, 1.01, 1, 800}, {0.03}, 1);
  EXPECT_EQ(times_asked(outcome, 5), 2U);
  auto &asked = outcome.asked;
  asked.erase(std::unique(asked.begin(), asked.end()), asked.end());
  asked.resize(6);
  EXPECT_EQ(asked, (std::vector<std::size_t>{0, 1, 2, 3, 4, 5}));
}

TEST(BruteForce, MeasuresCloseContendersLonger) {
  const Space space = grid({{"a", 3, false}});
  std::size_t close = 0;
  std::size_t far = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    Search search(space, SearchMethod::brute_force);
    const Outcome outcome = run_search(search, {1, 1.01, 1.5}, {0.03}, seed);
    close += times_asked(outcome, 1);
    far += times_asked(outcome, 2);
  }
  EXPECT_GT(close, 2 * far);
}

TEST(BruteForce, WithstandsOutliersAndColdRuns) {
  const Space space = grid({{"a", 20, false}});
  for (const double cold_factor : {1, 20}) {
    unsigned right = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
      std::vector<double> costs(20);
      for (unsigned i = 0; i < 20; ++i)
        costs[i] = 1 + (0.1 * ((i + seed) % 20));
      Search search(space, SearchMethod::brute_force);
      const auto outcome =
          run_search(search, costs, {0.03, 0.05, cold_factor}, seed);
      right += outcome.regret == 0 ? 1 : 0;
      EXPECT_LE(outcome.asked.size(), 150U);
    }
    EXPECT_GE(right, 196U) << cold_factor;
  }
}

TEST(BruteForce, ForgivesOneAlternativesSlowStart) {
  const Space space = grid({{"a", 8, false}});
  Search search(space, SearchMethod::brute_force);
  bool is_warm = false;
  while (const auto alternative = search.ask())
    search.tell(*alternative != 6 ? 2 : std::exchange(is_warm, true) ? 1 : 1e4);
  EXPECT_EQ(search.winner(), 6U);
}

class AnySearch : public testing::TestWithParam<SearchMethod> {};

TEST_P(AnySearch, ReplayingItsAnswersResumesIt) {
  const Surface surface = make_surface(Family::holes, 1);
  Search first(surface.space, GetParam());
  Dice dice(1);
  std::vector<std::pair<std::size_t, double>> log;
  while (first.ask() && log.size() < 70) {
    const std::size_t asked = first.ask().value_or(0);
    log.emplace_back(asked, surface.costs[asked] * dice.between(1, 1.1));
    first.tell(log.back().second);
  }
  Search second(surface.space, GetParam());
  for (const auto &[asked, cost] : log) {
    ASSERT_EQ(second.ask(), asked);
    second.tell(cost);
  }
  EXPECT_EQ(run_search(first, surface.costs, {0.03}).asked,
            run_search(second, surface.costs, {0.03}).asked);
  EXPECT_EQ(first.winner(), second.winner());
}

TEST_P(AnySearch, HasNoWinnerIfAllFail) {
  const Space space = grid({{"a", 20, true}, {"b", 10, false}});
  Search search(space, GetParam());
  EXPECT_EQ(run_search(search, std::vector(200, std::nan(""))).asked.size(),
            200U);
  EXPECT_FALSE(search.winner());
}

TEST_P(AnySearch, FindsTheOnlyAlternativeThatWorks) {
  const Space space = grid({{"a", 20, true}, {"b", 10, false}});
  std::vector costs(200, -1.0);
  costs[37] = 0;
  Search search(space, GetParam());
  run_search(search, costs);
  EXPECT_EQ(search.winner(), 37U);
}

TEST_P(AnySearch, TakesSpacesOfOneOrNone) {
  const Space one({}, {Point()});
  Search search(one, GetParam());
  run_search(search, {1});
  EXPECT_EQ(search.winner(), 0U);
  const Space none({{"a", 3, true}}, {});
  EXPECT_FALSE(Search(none, GetParam()).ask());
}

TEST_P(AnySearch, ReplacesAWithdrawnWinner) {
  const Space space = grid({{"a", 4, true}});
  const std::vector<double> costs{8, 1, 2, 4};
  Search search(space, GetParam());
  run_search(search, costs);
  EXPECT_EQ(search.winner(), 1U);
  search.withdraw(1);
  EXPECT_EQ(times_asked(run_search(search, costs), 1), 0U);
  EXPECT_EQ(search.winner(), 2U);
}

TEST_P(AnySearch, EndsWhateverIsMissingFailsOrIsWithdrawn) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    std::vector<Attribute> attributes(1 + dice.below(4));
    for (Attribute &attribute : attributes)
      attribute = {"", 1 + dice.below(5), dice.chance(0.5)};
    std::vector<Point> points;
    const double density = dice.between(0.1, 1);
    for (const Point &point : all_points(attributes))
      if (dice.chance(density))
        points.push_back(point);
    const Space space(attributes, points);

    Search search(space, GetParam());
    std::vector<bool> is_gone(space.size());
    for (std::size_t runs = 0; const auto asked = search.ask(); ++runs) {
      ASSERT_FALSE(is_gone[*asked]) << seed;
      ASSERT_LT(runs, 100 + (30 * space.size())) << seed;
      is_gone[*asked] = dice.chance(0.1);
      search.tell(is_gone[*asked] ? -1 : dice.between(1, 3));
      if (const auto other = dice.below(space.size()); dice.chance(0.2)) {
        is_gone[other] = true;
        search.withdraw(other);
      }
    }
    if (const auto winner = search.winner())
      EXPECT_FALSE(is_gone[*winner]) << seed;
    else
      EXPECT_EQ(is_gone, std::vector(space.size(), true)) << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, AnySearch,
                         testing::Values(SearchMethod::brute_force,
                                         SearchMethod::by_attribute,
                                         SearchMethod::factorial));

} // namespace
} // namespace apollo::runtime
