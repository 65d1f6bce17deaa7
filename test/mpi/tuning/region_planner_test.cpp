#include "mpi/tuning/region_planner.hpp"
#include "mpi/tuning/simulation.hpp"

#include <gtest/gtest.h>

#include <set>

namespace apollo::mpi::detail {
namespace {

/// Eight alternatives each, whose names are alike only if asked.
RegionPlanner region_planner_for(std::size_t operations,
                                 bool are_alike = false) {
  std::vector<Shortlist> lists(operations);
  for (std::size_t i = 0; i < operations; ++i)
    for (std::size_t j = 0; j < 8; ++j)
      lists[i].push_back({j, std::to_string(are_alike ? j : (8 * i) + j)});
  return RegionPlanner(lists);
}

/// Alone, each operation is best at 0, and loses 2% with each step from there.
double separate_costs(const Combination &combination) {
  double cost = 1;
  for (const std::size_t alternative : combination)
    cost += 0.02 * static_cast<double>(alternative);
  return cost;
}

int times_found(const Combination &wanted, const Simulation::Cost &cost,
                bool are_alike = false) {
  int found = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    auto planner = region_planner_for(wanted.size(), are_alike);
    found += Simulation(planner, cost, seed, {0.01, 0.03}).settle() == wanted;
  }
  return found;
}

TEST(SimulatedRegion, KeepsTheOperationsOwnWinnersWithoutAGain) {
  EXPECT_GE(times_found({0, 0, 0}, separate_costs), 97);
}

TEST(SimulatedRegion, FindsWhatPaysOnlyInTheRegion) {
  const auto cost = [](const Combination &all) {
    return separate_costs(all) - (all[0] == 5 ? 0.2 : 0) -
           (all[2] == 7 ? 0.25 : 0);
  };
  EXPECT_GE(times_found({5, 0, 7}, cost), 95);
}

TEST(SimulatedRegion, FollowsAnOptimumThatAnotherOperationMoves) {
  const auto cost = [](const Combination &all) {
    return separate_costs(all) - (all[2] != 6 ? 0 : (all[0] == 7 ? 0.45 : 0.2));
  };
  EXPECT_GE(times_found({7, 0, 6}, cost), 95);
}

TEST(SimulatedRegion, FindsAlternativesThatPayOnlyTogether) {
  const auto pair = [](const Combination &all) {
    return separate_costs(all) - (all[0] == 1 && all[2] == 2 ? 0.2 : 0);
  };
  EXPECT_GE(times_found({1, 0, 2}, pair), 90);
  const auto alike = [](const Combination &all) {
    return separate_costs(all) - (all == Combination{6, 6, 6} ? 0.5 : 0);
  };
  EXPECT_GE(times_found({6, 6, 6}, alike, true), 95);
}

TEST(SimulatedRegion, TriesFarLessThanTheProduct) {
  auto planner = region_planner_for(4);
  std::set<Combination> tried;
  Simulation run(planner,
                 [&](const Combination &all) {
                   tried.insert(all);
                   return separate_costs(all) - (all[1] == 3 ? 0.2 : 0);
                 },
                 1, {0.01, 0.03});
  EXPECT_EQ(run.settle(), (Combination{0, 3, 0, 0}));
  EXPECT_LT(tried.size(), 8U * 8 * 8 * 8 / 50);
  EXPECT_LT(run.calls, 400U);
}

TEST(SimulatedRegion, SearchesAgainAfterDrift) {
  auto planner = region_planner_for(2);
  Simulation run(planner, separate_costs, 1, {0.01, 0.03});
  EXPECT_EQ(run.settle(), (Combination{0, 0}));
  run.cost = [](const Combination &all) {
    return (2 * separate_costs(all)) - (all[1] == 4 ? 0.5 : 0);
  };
  run.run_until(5000);
  EXPECT_EQ(run.settle(), (Combination{0, 4}));
}

} // namespace
} // namespace apollo::mpi::detail
