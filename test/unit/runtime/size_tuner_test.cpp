#include "simulation.hpp"

#include <apollo/detail/routes.hpp>

#include <cmath>

namespace apollo::runtime::simulation {
namespace {

const std::vector<std::uint64_t> mixed_sizes{10,    100,     1000,    10000,
                                             50000, 1000000, 10000000};

void expect_true_winners(Machine &machine) {
  for (const std::uint64_t size : mixed_sizes) {
    const std::size_t on_host = size < 2700 ? serial : threads;
    EXPECT_EQ(machine.winner(size), size < 215000 ? on_host : device) << size;
  }
}

TEST(SizeTuner, FindsTheWinnerAtEachOfAlternatingSizes) {
  for_each_seed([](unsigned seed) {
    std::vector<std::uint64_t> sizes = mixed_sizes;
    std::shuffle(sizes.begin(), sizes.end(), std::mt19937(seed));
    Machine machine(seed);
    machine.run(sizes, 100);
    expect_true_winners(machine);
  });
}

TEST(SizeTuner, ASettledNeighbourDoesNotMislead) {
  for_each_seed([](unsigned seed) {
    std::vector<std::uint64_t> sizes = mixed_sizes;
    std::shuffle(sizes.begin(), sizes.end(), std::mt19937(seed));
    Machine machine(seed);
    for (const std::uint64_t size : sizes)
      machine.run({size}, 1000);
    expect_true_winners(machine);
  });
}

TEST(SizeTuner, FindsTheWinnersWithNoGuesses) {
  for_each_seed([](unsigned seed) {
    Machine machine(seed, {}, std::vector<CostModel>(3));
    machine.run(mixed_sizes, 2000);
    expect_true_winners(machine);
  });
}

TEST(SizeTuner, NeverTriesWhatIsEstimatedFarWorse) {
  Machine machine;
  EXPECT_EQ(machine.run({100}, 1000000).runs[serial], 1000000);
  // The guess says twice as slow, and the sizes below say ten times more.
  machine.run({20000, 100000, 300000, 1000000}, 1000);
  EXPECT_EQ(machine.run({2000000}, 20000).runs[serial], 0);
}

TEST(SizeTuner, ANewSizeStartsWithWhatTheOthersLearnt) {
  for_each_seed([](unsigned seed) {
    Machine machine(seed);
    // Against the guess, as with atomics, threads never pay.
    machine.per_item = {1e-9, 3e-9, 5e-9};
    machine.run({10000, 30000, 100000}, 4000);
    EXPECT_EQ(machine.run({300000}, 5).runs[serial], 5);
  });
}

TEST(SizeTuner, ADearForkDoesNotPassForWork) {
  std::vector<CostModel> many_cores = rough_guesses();
  many_cores[threads].share = 0.03;
  Machine machine(0, {}, many_cores);
  machine.latency = {0, 30e-6, 1};
  machine.run({10000, 3000, 1000, 100}, 20);
  for (const std::uint64_t size : {10000, 3000, 1000, 100})
    EXPECT_EQ(machine.winner(size), serial) << size;
}

TEST(SizeTuner, TriesAnEqualSoonAtTheSizeThatTakesTheTime) {
  Machine machine(0, {/*jitter=*/0}, {{0, 0, 1}, {1e-6, 0, 1}, {1, 0, 1}});
  machine.latency = {0, 0, 1};
  machine.per_item = {1e-9, 1e-9, 1e-9};
  machine.run({500000}, 70);
  machine.per_item[threads] = 0.8e-9;
  machine.run({4000000}, 12);
  EXPECT_EQ(machine.winner(4000000), threads);
}

TEST(SizeTuner, ComparesSizesOfOneClassByTheItem) {
  SizeTuner tuner(std::vector<CostModel>(2), 1e-9);
  const std::array per_item{1.2e-9, 1e-9};
  for (int run = 0; run < 20; ++run) {
    const Step step = tuner.next(1024);
    // The winner meets only the larger size, where it takes longer.
    const std::uint64_t size = step.alternative == 1 ? 1535 : 1024;
    if (step.unmeasured == 0)
      tuner.record(size, step.alternative,
                   per_item.at(step.alternative) * size);
  }
  EXPECT_EQ(tuner.leader(1024), 1U);
}

TEST(SizeTuner, LosesLittleTimeWhenEachSizeComesOnlyAFewTimes) {
  double total = 0;
  for_each_seed([&](unsigned seed) {
    Machine machine(seed);
    machine.per_item = {1e-9, 0.55e-9, 3e-9};
    std::mt19937 random(seed);
    Tally tally;
    for (int launch = 0; launch < 400; ++launch)
      machine.launch(std::lround(std::pow(10, 2 + (5 * (random() / 0x1p32)))),
                     tally);
    total += tally.slowdown();
  });
  EXPECT_LT(total / 100, 1.10);
}

TEST(SizeTuner, KeepsTrialsWithinTheirBudget) {
  for_each_seed([](unsigned seed) {
    for (const std::uint64_t size : {1000, 20000, 100000, 2000000}) {
      Machine machine(seed);
      // Nothing can be known without trying each alternative.
      machine.run({size}, 100);
      EXPECT_LT(machine.run({size}, 5000).slowdown(), 1.04) << size;
    }
  });
}

TEST(SizeTuner, WithstandsOutliersAndColdRuns) {
  for_each_seed([](unsigned seed) {
    Conditions conditions;
    conditions.outlier_rate = 0.02;
    conditions.cold_factor = 3;
    for (const std::uint64_t size : {100, 20000, 2000000}) {
      Machine machine(seed, conditions);
      machine.run({size}, 100);
      EXPECT_LT(machine.run({size}, 20000).slowdown(), 1.1) << size;
    }
  });
}

TEST(SizeTuner, FollowsDriftThroughItsGrants) {
  for_each_seed([](unsigned seed) {
    Machine machine(seed);
    machine.run({20000}, 2000);
    machine.latency[threads] = 1e-4;
    machine.run({20000}, 1000);
    EXPECT_EQ(machine.winner(20000), serial);

    machine.latency[threads] = 2e-6;
    machine.run({20000}, 10000);
    EXPECT_EQ(machine.winner(20000), threads);
  });
}

TEST(SizeTuner, ABadSpellAtTheStartDoesNotCrownAnInferior) {
  // Serial, threads, and threads with narrower vectors.
  const std::vector<CostModel> guesses{
      {30e-9, 0, 1}, {1.2e-6, 0, 0.5}, {1.2e-6, 0, 0.6}};
  for_each_seed([&](unsigned seed) {
    Machine machine(seed, {}, guesses);
    machine.per_item = {1e-9, 0.5e-9, 0.75e-9};
    machine.latency = {0, 80e-6, 2e-6};
    machine.run({20000}, 6);
    machine.latency[threads] = 2e-6;
    EXPECT_LT(machine.run({20000}, 1000).slowdown(), 1.1);
    EXPECT_EQ(machine.winner(20000), threads);
  });
}

TEST(SizeTuner, MeasuresShortLaunchesRarelyAndLongOnesOften) {
  Machine machine;
  machine.run({10, 100000000}, 20);
  EXPECT_LT(machine.run({10}, 1000000).measured, 1000);
  EXPECT_GT(machine.run({100000000}, 1000).measured, 100);
}

TEST(SizeTuner, GrantsLongRunsOneAtATimeOnRequest) {
  SizeTuner tuner({{}}, 1e-9);
  std::uint32_t most = 0;
  for (int run = 0; run < 1000; ++run) {
    const Step step = tuner.next(1000, /*longest_granted=*/5e-6);
    most = std::max(most, step.unmeasured);
    if (step.unmeasured == 0)
      tuner.record(1000, 0, 1e-5);
  }
  EXPECT_EQ(most, 1U);
}

TEST(SizeTuner, SettlesOnAClockThatShowsNoTime) {
  Machine machine;
  machine.latency = machine.per_item = {};
  EXPECT_LT(machine.run({1}, 100000).measured, 1000);
}

TEST(SizeTuner, StartsFromEarlierFindings) {
  Machine first;
  first.run(mixed_sizes, 300);
  Machine second(1);
  for (const auto &[index, finding] : first.sizes().findings())
    second.sizes().start_from(finding);
  EXPECT_TRUE(second.sizes().findings().empty());
  EXPECT_DOUBLE_EQ(second.run(mixed_sizes, 1).slowdown(), 1);
  EXPECT_LT(second.run(mixed_sizes, 100).slowdown(), 1.01);
}

TEST(SizeTuner, MeasuresLessWhereItHasEarlierFindings) {
  Machine first, second;
  const int measured = first.run({1000}, 5000).measured;
  for (const auto &[index, finding] : first.sizes().findings())
    second.sizes().start_from(finding);
  EXPECT_LT(second.run({1000}, 5000).measured, measured * 3 / 4);
}

TEST(SizeTuner, OutgrowsAWrongStart) {
  Machine machine;
  machine.sizes().start_from({20000, 20000, serial, 0, {{threads, 2, 2}}});
  EXPECT_EQ(machine.run({20000}, 10).runs[threads], 0);
  machine.run({20000}, 1000);
  EXPECT_EQ(machine.winner(20000), threads);
}

/// The guesses rule out the threads, so only another rank's word gets them tried.
Machine misled_machine() {
  return Machine(0, {}, {{30e-9, 0, 1}, {1, 0, 1}, {1, 0, 1}});
}

TEST(SizeTuner, TriesAtOnceWhatOthersFoundBetter) {
  Machine machine = misled_machine();
  EXPECT_EQ(machine.run({20000}, 20).runs[threads], 0);
  machine.sizes().merge({20000, 20000, threads, 0.35e-9, {{serial, 2.9, 2}}});
  EXPECT_EQ(machine.winner(20000), serial);
  machine.run({20000}, 20);
  EXPECT_EQ(machine.winner(20000), threads);
}

TEST(SizeTuner, ItsOwnTrialOutweighsWhatOthersFound) {
  Machine machine = misled_machine();
  machine.run({100}, 20);
  const Finding elsewhere{100, 100, threads, 0.5e-9, {{serial, 2, 2}}};
  machine.sizes().merge(elsewhere);
  EXPECT_GT(machine.run({100}, 20).runs[threads], 0);
  machine.sizes().merge(elsewhere);
  EXPECT_EQ(machine.run({100}, 40).runs[threads], 0);
  EXPECT_EQ(machine.winner(100), serial);
}

TEST(SizeTuner, SparesTrialsThatOthersLostAndClaimsNone) {
  Machine alone;
  alone.run({2000}, 1);
  Machine told = alone;
  told.sizes().merge(
      {2000, 2000, serial, 1e-9, {{threads, 1.25, 3}, {device, 25, 3}}});
  EXPECT_GT(alone.run({2000}, 60).runs[threads], 0);
  EXPECT_EQ(told.run({2000}, 60).runs[threads], 0);
  EXPECT_TRUE(
      told.sizes().findings().at(detail::size_class(2000)).others.empty());
}

TEST(SizeTuner, WithdrawalHoldsAtOldAndNewSizes) {
  Machine machine;
  machine.run({1000000}, 100);
  machine.tuner.withdraw(device);
  machine.run({1000000}, 50); // Uses up the last grant.
  EXPECT_EQ(machine.run({1000000, 10000000}, 2000).runs[device], 0);
  EXPECT_EQ(machine.winner(1000000), threads);
  EXPECT_EQ(machine.winner(10000000), threads);
}

TEST(SizeTuner, WithdrawalAtOneSizeLeavesTheOthers) {
  Machine machine;
  machine.tuner.withdraw(device, 10000000);
  EXPECT_EQ(machine.run({10000000}, 2000).runs[device], 0);
  machine.run({5000000}, 20);
  EXPECT_EQ(machine.winner(10000000), threads);
  EXPECT_EQ(machine.winner(5000000), device);
}

} // namespace
} // namespace apollo::runtime::simulation
