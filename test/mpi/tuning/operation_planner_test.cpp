#include "mpi/tuning/operation_planner.hpp"
#include "mpi/tuning/simulation.hpp"

#include <gtest/gtest.h>

namespace apollo::mpi::detail {
namespace {

constexpr unsigned seeds = 100;

OperationPlanner fresh_planner(const Subject &subject) {
  return {subject, guess_findings(subject), [](const Findings &) {}};
}

Subject subject_with(std::size_t alternatives) {
  Subject subject;
  for (std::size_t i = 0; i < alternatives; ++i)
    subject.alternatives.push_back({std::to_string(i), {std::to_string(i)}});
  return subject;
}

Simulation::Cost costs_of(const std::vector<double> &costs) {
  return [&costs](const Combination &one) { return costs[one.front()]; };
}

/// The percentage of halos that run within 5% of their best after so many calls.
double halo_success(Noise noise, std::uint64_t calls) {
  int successes = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const MadeUpHalo halo(seed);
    auto planner = fresh_planner(halo.subject);
    Simulation run(planner, halo.cost(), seed, noise);
    run.settle();
    // The next call is the one that learns of it.
    EXPECT_LT(run.calls, 150U);
    run.run_until(calls);
    successes += run.cost(run.best()) <= 1.05 * halo.least() ? 1 : 0;
  }
  return 100.0 * successes / seeds;
}

TEST(SimulatedOperation, SettlesNearTheBestIn150Calls) {
  EXPECT_EQ(MadeUpHalo(0).costs.size(), 35U);
  EXPECT_GE(halo_success({0.03, 0.03}, 0), 97);
  EXPECT_GE(halo_success({0.08, 0.05}, 0), 94);
}

TEST(SimulatedOperation, ChecksMendUnluckySearches) {
  EXPECT_GE(halo_success({0.08, 0.05}, 200'000), 97);
}

TEST(SimulatedOperation, TriesOneOfEachVerySlowFamilyAtMost) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const MadeUpHalo halo(seed);
    auto planner = fresh_planner(halo.subject);
    int slow_visits = 0;
    const auto cost = [&](const Combination &one) {
      slow_visits += one.front() >= 29 ? 1 : 0;
      return halo.costs[one.front()];
    };
    Simulation(planner, cost, seed).settle();
    EXPECT_LE(slow_visits, 3) << seed;
  }
}

TEST(SimulatedOperation, WhatIsGuessedVerySlowWaitsUntilItIsAffordable) {
  Subject subject = subject_with(3);
  subject.alternatives[2].guess = 50;
  const std::vector<double> costs{2e-5, 3e-5, 1e-5};
  auto planner = fresh_planner(subject);
  Simulation run(planner, costs_of(costs), 1);
  EXPECT_EQ(run.settle(), Combination{0});
  EXPECT_FALSE(planner.findings().entries[2].is_measured);
  run.run_until(200'000);
  EXPECT_EQ(run.best(), Combination{2});
}

TEST(SimulatedOperation, OneDisturbanceDoesNotPutOutTheFavourite) {
  Subject subject = subject_with(4);
  subject.alternatives[3].guess = 0.5;
  auto planner = fresh_planner(subject);
  int looks = 0;
  const auto cost = [&](const Combination &one) {
    return one.front() != 3 ? 2e-5 : ++looks == 1 ? 0.1 : 1e-5;
  };
  EXPECT_EQ(Simulation(planner, cost, 1).settle(), Combination{3});
}

/// The percentage of searches in which the usual one loses to any of 8 others.
double defeats_of_usual(double cost_of_others) {
  Subject subject = subject_with(9);
  subject.ties_go_to_usual = true;
  std::vector<double> costs(9, 1e-5 * cost_of_others);
  costs[0] = 1e-5;
  int defeats = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    auto planner = fresh_planner(subject);
    defeats += Simulation(planner, costs_of(costs), seed).settle()[0] != 0;
  }
  return 100.0 * defeats / seeds;
}

TEST(SimulatedOperation, TiesGoToTheUsualOne) {
  EXPECT_EQ(defeats_of_usual(1.05), 0);
  EXPECT_LE(defeats_of_usual(1), 3);
  EXPECT_GE(defeats_of_usual(0.9), 97);
}

TEST(SimulatedOperation, LeavesOutWhatCannotBeProvided) {
  const Subject subject = subject_with(4);
  std::vector<double> costs{3e-5, HUGE_VAL, 1e-5, 2e-5};
  auto planner = fresh_planner(subject);
  Simulation run(planner, costs_of(costs), 1);
  EXPECT_EQ(run.settle(), Combination{2});
  costs[2] = HUGE_VAL;
  run.run_plan();
  EXPECT_EQ(run.settle(), Combination{3});
  costs.assign(4, HUGE_VAL);
  for (int plans = 0; plans < 10 && !run.plan.visits.empty(); ++plans)
    run.run_plan();
  EXPECT_TRUE(run.plan.visits.empty());
}

TEST(SimulatedOperation, ChecksAreRareAndNoiseIsNoDrift) {
  const MadeUpHalo halo(1);
  auto planner = fresh_planner(halo.subject);
  Simulation run(planner, halo.cost(), 1, {0.08, 0.05});
  run.run_until(2'000'000);
  EXPECT_LT(run.searching_calls, 150U);
  EXPECT_LT(run.timed_calls, run.calls / 200);
  EXPECT_LT(run.seconds, 1.05 * halo.least() * run.calls);
}

TEST(SimulatedOperation, SearchesAgainAfterDrift) {
  const Subject subject = subject_with(8);
  std::vector<double> costs{1e-5, 2e-5, 2e-5, 2e-5, 2e-5, 2e-5, 2e-5, 3e-5};
  auto planner = fresh_planner(subject);
  Simulation run(planner, costs_of(costs), 1);
  EXPECT_EQ(run.settle(), Combination{0});
  costs = {4e-5, 8e-5, 8e-5, 8e-5, 8e-5, 8e-5, 8e-5, 2e-5};
  run.run_until(3000);
  EXPECT_EQ(run.best(), Combination{7});
}

TEST(SimulatedOperation, BarriersAreForCallsWithComputationBetween) {
  const Subject subject = subject_with(2);
  const std::vector<double> costs{1e-5, 2e-5};
  for (const double pause : {1e-7, 1e-3}) {
    auto planner = fresh_planner(subject);
    Simulation run(planner, costs_of(costs), 1);
    run.pause = pause;
    run.run_plan();
    EXPECT_EQ(run.plan.is_synchronised, pause > costs[0]);
    run.settle();
    EXPECT_FALSE(run.plan.is_synchronised || run.plan.is_timed);
  }
}

TEST(SimulatedOperation, AWrongPredictionIsCorrected) {
  const Subject subject = subject_with(3);
  const std::vector<double> costs{1.2e-5, 1e-5, 2e-5};
  Findings learnt;
  OperationPlanner planner(
      subject, {0, 1e-5, {{1, true}, {1.1, true}, {2, true}}, true},
      [&](const Findings &findings) { learnt = findings; });
  Simulation run(planner, costs_of(costs), 1);
  EXPECT_EQ(run.settle(), Combination{0});
  EXPECT_EQ(run.calls, 0U);
  run.run_until(3000);
  EXPECT_EQ(run.best(), Combination{1});
  EXPECT_EQ(learnt.winner, 1U);
  EXPECT_NEAR(learnt.entries[0].ratio, 1.2, 0.05);
}

// One halo's costs give way to another's as the size grows.
TEST(SimulatedOperation, HistoryServesSuccessiveSizes) {
  double total = 0;
  double oracle = 0;
  for (unsigned seed = 0; seed < 10; ++seed) {
    MadeUpHalo small(seed);
    const MadeUpHalo large(seed + 100);
    std::vector<runtime::Record> records;
    int searches = 0;
    for (int side = 30; side < 32 + (26 * 2); side += 2) {
      std::vector<double> costs;
      for (std::size_t i = 0; i < small.costs.size(); ++i)
        costs.push_back(small.costs[i] + (large.costs[i] * side * side / 2500));
      const auto problem = problem_of(small.subject, {8.0 * side * side});
      OperationPlanner planner(
          small.subject,
          recall_findings(small.subject, problem, runtime::History(records)),
          [&](const Findings &findings) {
            records.push_back(record_of(small.subject, problem, findings));
          });
      Simulation run(planner, costs_of(costs), seed);
      const double cost = run.cost(run.settle());
      if (side == 30)
        continue; // It has no history.
      searches += run.calls > 0 ? 1 : 0;
      total += run.seconds + (cost * (2000 - run.calls));
      oracle += 2000 * *std::min_element(costs.begin(), costs.end());
    }
    EXPECT_LE(searches, 13);
  }
  EXPECT_LT(total / oracle, 1.1);
}

} // namespace
} // namespace apollo::mpi::detail
