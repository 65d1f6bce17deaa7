#include "search/command_tuner.hpp"
#include "specifications.hpp"

#include <gtest/gtest.h>

namespace apollo::tune {
namespace {

using runtime::SearchMethod;

runtime::Space line_of_points(std::size_t size) {
  std::vector<runtime::Point> points(size);
  for (std::size_t i = 0; i < size; ++i)
    points[i] = {i};
  return {{{"x", size, true}}, std::move(points)};
}

RunOutcome costing(double cost) {
  return {RunOutcome::Kind::measured, cost, ""};
}

std::vector<double> ranked_costs(const std::vector<double> &costs,
                                 bool maximises) {
  const runtime::Space space = line_of_points(costs.size());
  CommandTuner tuner(space, {SearchMethod::brute_force, {}, 1, maximises});
  while (const auto combination = tuner.ask())
    tuner.tell(costing(costs[*combination]));
  std::vector<double> ranked;
  for (const RankedCombination &entry : tuner.ranking())
    ranked.push_back(entry.cost);
  return ranked;
}

TEST(CommandTuner, RanksCostsOfEitherSignInEitherDirection) {
  const std::vector<double> costs{3, -1e-9, 0, 1e20, -49, 1e-12};
  EXPECT_EQ(ranked_costs(costs, false),
            (std::vector<double>{-49, -1e-9, 0, 1e-12, 3, 1e20}));
  EXPECT_EQ(ranked_costs(costs, true),
            (std::vector<double>{1e20, 3, 1e-12, 0, -1e-9, -49}));
}

TEST(CommandTuner, AMeasurementIsTheMedianOfItsRepeats) {
  const runtime::Space space = line_of_points(2);
  CommandTuner tuner(space, {SearchMethod::brute_force, 7, 3, true});
  for (const double cost : {100, 1, 80, 76, 75, 900})
    tuner.tell(costing(cost));
  EXPECT_FALSE(tuner.ask());
  const auto ranking = tuner.ranking();
  ASSERT_EQ(ranking.size(), 2U);
  EXPECT_EQ(ranking[0].cost, 80);
  EXPECT_EQ(ranking[1].loss, 0.05);
  EXPECT_EQ(ranking[1].runs, 3U);
  EXPECT_EQ(ranking[1].highest, 900);
}

TEST(CommandTuner, KeepsToItsBudgetEvenIfAllFails) {
  const runtime::Space space = line_of_points(500);
  for (const auto method :
       {SearchMethod::brute_force, SearchMethod::by_attribute,
        SearchMethod::factorial}) {
    CommandTuner tuner(space, {method, 25});
    while (tuner.ask())
      tuner.tell({RunOutcome::Kind::failed, 0, "no"});
    EXPECT_EQ(tuner.runs(), 25U);
    EXPECT_EQ(tuner.failures().size(), 25U);
    EXPECT_TRUE(tuner.ranking().empty());
  }
  EXPECT_ERROR(CommandTuner(space, {SearchMethod::factorial, 50, 3}),
               "at least 60 runs");
}

} // namespace
} // namespace apollo::tune
