#include "tuner/size_tuner.hpp"

#include "noise.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <array>

namespace apollo::runtime {
namespace {

constexpr std::size_t serial = 0;
constexpr std::size_t threads = 1;
constexpr std::size_t device = 2;

/// Launches as the dispatch stub does, on a machine where threads win from
/// about 2,700 items and the device from about 215,000.
class Machine {
public:
  explicit Machine(unsigned seed = 0, Conditions conditions = {},
                   const std::vector<double> &floors = {0, 0, 0})
      : tuner(floors), noise(seed, conditions) {}

  struct Tally {
    std::array<int, 3> runs{};
    int measured = 0;
    double seconds = 0;
    double best_seconds = 0;

    double slowdown() const { return seconds / best_seconds; }
  };

  Tally run(const std::vector<std::uint64_t> &sizes, int steps) {
    Tally tally;
    for (; steps > 0; --steps)
      for (const std::uint64_t size : sizes)
        launch(size, tally);
    return tally;
  }

  std::optional<std::size_t> winner(std::uint64_t size) const {
    for (const SizeTuner::Winner &winner : tuner.winners())
      if (winner.smallest <= size && size <= winner.largest)
        return winner.alternative;
    return std::nullopt;
  }

  SizeTuner tuner;
  std::array<double, 3> latency{0, 2e-6, 5e-5};
  std::array<double, 3> per_item{1e-9, 0.25e-9, 0.025e-9};

private:
  double seconds(std::size_t alternative, std::uint64_t size) const {
    return latency.at(alternative) + (per_item.at(alternative) * size);
  }

  void launch(std::uint64_t size, Tally &tally) {
    SizeTuner::Grant &route = routes[detail::size_class(size)];
    const bool is_routed = route.runs > 0;
    const std::size_t chosen = is_routed ? route.alternative : tuner.next(size);
    const double observed = noise.distort(chosen, seconds(chosen, size));
    ++tally.runs[chosen];
    tally.seconds += seconds(chosen, size);
    tally.best_seconds += std::min(
        {seconds(serial, size), seconds(threads, size), seconds(device, size)});
    if (is_routed) {
      --route.runs;
      return;
    }
    ++tally.measured;
    if (const auto grant = tuner.record(size, chosen, observed)) {
      tuner.accept(size, *grant);
      route = *grant;
    }
  }

  Noise noise;
  std::array<SizeTuner::Grant, detail::size_class_count> routes{};
};

const std::vector<std::uint64_t> mixed_sizes{10,    100,     1000,    10000,
                                             50000, 1000000, 10000000};

void expect_true_winners(const Machine &machine) {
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
    machine.run(sizes, 20);
    expect_true_winners(machine);
  });
}

TEST(SizeTuner, ASettledNeighbourDoesNotMislead) {
  for_each_seed([](unsigned seed) {
    std::vector<std::uint64_t> sizes = mixed_sizes;
    std::shuffle(sizes.begin(), sizes.end(), std::mt19937(seed));
    Machine machine(seed);
    for (const std::uint64_t size : sizes)
      machine.run({size}, 20);
    expect_true_winners(machine);
  });
}

TEST(SizeTuner, ASettledNeighbourSparesHopelessRuns) {
  Machine machine;
  EXPECT_GT(machine.run({100}, 20).runs[device], 0);
  EXPECT_EQ(machine.run({200}, 20).runs[serial], 20);
}

TEST(SizeTuner, FloorsSpareHopelessRunsOnlyAtSmallSizes) {
  Machine machine(0, {}, {0, 1e-6, 2e-5});
  EXPECT_EQ(machine.run({100}, 1000000).runs[serial], 1000000);
  machine.run(mixed_sizes, 20);
  expect_true_winners(machine);
}

TEST(SizeTuner, ComparesSizesOfOneClassByTheItem) {
  Machine machine(0, {/*jitter=*/0});
  machine.latency = {0, 0, 1};
  machine.per_item = {1.2e-9, 1e-9, 1e-9};
  // The winner meets only the larger size, where it takes longer.
  for (int run = 0; run < 20; ++run) {
    const std::size_t chosen = machine.tuner.next(1024);
    const std::uint64_t size = chosen == threads ? 1535 : 1024;
    machine.tuner.record(size, chosen,
                         machine.latency[chosen] +
                             (machine.per_item[chosen] * size));
  }
  EXPECT_EQ(machine.winner(1024), threads);
}

TEST(SizeTuner, JoinsNeighboursThatAgree) {
  Machine machine;
  EXPECT_TRUE(machine.tuner.winners().empty());
  machine.run(mixed_sizes, 20);
  std::vector<std::array<std::uint64_t, 3>> found;
  for (const auto &[smallest, largest, alternative] : machine.tuner.winners())
    found.push_back({smallest, largest, alternative});
  EXPECT_EQ(found, (decltype(found){{10, 1000, serial},
                                    {10000, 50000, threads},
                                    {1000000, 10000000, device}}));
}

TEST(SizeTuner, LosesLittleTimeOnAMixOfSizes) {
  for_each_seed([](unsigned seed) {
    Machine machine(seed);
    // Nothing can be known without trying each alternative.
    machine.run(mixed_sizes, 20);
    EXPECT_LT(machine.run(mixed_sizes, 3000).slowdown(), 1.05);
  });
}

TEST(SizeTuner, WithstandsOutliersAndColdRuns) {
  for_each_seed([](unsigned seed) {
    Conditions conditions;
    conditions.outlier_rate = 0.02;
    conditions.cold_factor = 3;
    for (const std::uint64_t size : {100, 20000, 2000000}) {
      Machine machine(seed, conditions);
      machine.run({size}, 20);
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

TEST(SizeTuner, MeasuresShortLaunchesRarelyAndLongOnesOften) {
  Machine machine;
  machine.run({10, 100000000}, 20);
  EXPECT_LT(machine.run({10}, 1000000).measured, 1000);
  EXPECT_GT(machine.run({100000000}, 1000).measured, 100);
}

TEST(SizeTuner, GrantsOnlyOnceSettled) {
  SizeTuner tuner({0, 0});
  const std::array seconds{4e-5, 1e-5};
  std::optional<SizeTuner::Grant> grant;
  int runs = 0;
  for (; !grant && runs < 20; ++runs) {
    const std::size_t chosen = tuner.next(1000);
    grant = tuner.record(1000, chosen, seconds.at(chosen));
  }
  EXPECT_EQ(runs, 4);
  ASSERT_TRUE(grant);
  EXPECT_EQ(grant->alternative, 1U);
  EXPECT_DOUBLE_EQ(grant->seconds, 1e-5);
  EXPECT_NEAR(grant->runs, 100, 1);
}

TEST(SizeTuner, SettlesOnAClockThatShowsNoTime) {
  Machine machine;
  machine.latency = machine.per_item = {};
  EXPECT_LT(machine.run({1}, 100000).measured, 1000);
}

TEST(SizeTuner, WithdrawalHoldsAtOldAndNewSizes) {
  Machine machine;
  machine.run({1000000}, 20);
  machine.tuner.withdraw(device);
  machine.run({1000000}, 20); // Uses up the last grant.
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
} // namespace apollo::runtime
