#include "tuner/race.hpp"

#include "noise.hpp"

#include <algorithm>
#include <numeric>

namespace apollo::runtime {
namespace {

/// Runs what a race asks for, at known costs.
struct Track {
  explicit Track(const std::vector<double> &costs, unsigned seed = 0,
                 Conditions conditions = {})
      : costs(costs), race(costs.size()), noise(seed, conditions) {}

  /// How often each alternative ran.
  std::vector<int> run(int runs) {
    std::vector<int> counts(costs.size());
    for (; runs > 0; --runs) {
      const std::size_t chosen = race.next();
      race.record(chosen, noise.distort(chosen, costs.at(chosen)));
      ++counts[chosen];
    }
    return counts;
  }

  /// The cost of the choices, over that of always choosing right.
  double slowdown(int runs) {
    const std::vector<int> counts = run(runs);
    return std::inner_product(counts.begin(), counts.end(), costs.begin(),
                              0.0) /
           (runs * *std::min_element(costs.begin(), costs.end()));
  }

  std::vector<double> costs;
  Race race;
  Noise noise;
};

TEST(Race, KnowsNothingAtFirst) {
  const Race race(3);
  EXPECT_FALSE(race.is_settled());
  EXPECT_FALSE(race.leader());
  EXPECT_FALSE(race.cost(0));
}

TEST(Race, SettlesOnTheCheapestWhereverItStands) {
  std::vector<double> costs{1, 1.2, 2, 30};
  do {
    const std::size_t cheapest =
        std::find(costs.begin(), costs.end(), 1) - costs.begin();
    for_each_seed([&](unsigned seed) {
      Track track(costs, seed);
      track.run(24);
      EXPECT_TRUE(track.race.is_settled());
      EXPECT_EQ(track.race.leader(), cheapest);
    });
  } while (std::next_permutation(costs.begin(), costs.end()));
}

TEST(Race, ReportsCostsAndHandicaps) {
  Track track({12, 3}, 0, {/*jitter=*/0});
  track.run(10);
  EXPECT_EQ(track.race.cost(0), 12);
  EXPECT_EQ(track.race.cost(1), 3);
  EXPECT_EQ(track.race.handicap(0), 4);
  EXPECT_EQ(track.race.handicap(1), 1);
}

TEST(Race, AClearLoserRunsOnlyOneTurn) {
  EXPECT_EQ(Track({1, 50, 1.1}).run(1000)[1], 2);
  EXPECT_EQ(Track({50, 1, 1.1}).run(1000)[0], 2);
}

TEST(Race, EqualAlternativesSettleToo) {
  for_each_seed([](unsigned seed) {
    Track track({1, 1, 1}, seed);
    track.run(18);
    EXPECT_TRUE(track.race.is_settled());
  });
}

TEST(Race, ColdRunsDoNotHideTheWinner) {
  for_each_seed([](unsigned seed) {
    Conditions conditions;
    conditions.cold_factor = 20;
    Track track({1.3, 1, 4}, seed, conditions);
    track.run(18);
    EXPECT_EQ(track.race.leader(), 1U);
    EXPECT_LT(track.slowdown(5000), 1.03);
  });
}

TEST(Race, ColdRunsDoNotUnseatAWinnerOfACloseHeat) {
  Conditions conditions;
  conditions.cold_factor = 20;
  Track track({1, 1.3}, 0, conditions);
  for (int run = 0; run < 1000; ++run) {
    track.run(1);
    ASSERT_EQ(track.race.leader(), 0U) << run;
  }
}

TEST(Race, TwoOutliersDoNotUnseatTheLeader) {
  Track track({1.3, 1});
  track.run(20);
  track.race.record(1, 1000);
  track.race.record(1, 1000);
  EXPECT_EQ(track.race.leader(), 1U);
}

TEST(Race, FrequentOutliersCostLittle) {
  for_each_seed([](unsigned seed) {
    Conditions conditions;
    conditions.outlier_rate = 0.05;
    EXPECT_LT(Track({2, 1, 8}, seed, conditions).slowdown(20000), 1.1);
  });
}

TEST(Race, ALeaderThatFallsBehindIsRetriedAtOnce) {
  Track track({30, 1});
  track.run(20);
  for (int outlier = 0; outlier < 3; ++outlier)
    track.race.record(1, 1000);
  EXPECT_FALSE(track.race.is_settled());
  EXPECT_LE(track.run(100)[0], 2);
}

TEST(Race, RecoversFromABurstOfOutliers) {
  for_each_seed([](unsigned seed) {
    Track track({2, 1}, seed);
    track.run(5000);
    track.costs = {2, 100};
    track.run(8);
    track.costs = {2, 1};
    EXPECT_LT(track.slowdown(5000), 1.1);
  });
}

TEST(Race, LosesLittleTimeHoweverSlowTheLoserIs) {
  for (const double loser : {1.05, 1.4, 2.0, 10.0, 1000.0}) {
    for_each_seed([&](unsigned seed) {
      Track track({loser, 1}, seed);
      track.run(12);
      EXPECT_LT(track.slowdown(10000), 1.03) << loser;
    });
  }
}

TEST(Race, FollowsALeaderThatSlowsDown) {
  for_each_seed([](unsigned seed) {
    Track track({1, 2, 5}, seed);
    track.run(2000);
    track.costs[0] = 4;
    track.run(20);
    EXPECT_EQ(track.race.leader(), 1U);
    EXPECT_LT(track.slowdown(2000), 1.05);
  });
}

TEST(Race, FindsALoserThatHasBecomeFaster) {
  for_each_seed([](unsigned seed) {
    Track track({1, 2, 5}, seed);
    track.run(2000);
    track.costs[2] = 0.5;
    track.run(4000);
    EXPECT_EQ(track.race.leader(), 2U);
  });
}

TEST(Race, KeepsItsWinnerWhenAllSlowDownAlike) {
  for_each_seed([](unsigned seed) {
    Track track({2, 1, 3}, seed);
    track.run(2000);
    track.costs = {20, 10, 30};
    EXPECT_LT(track.slowdown(2000), 1.05);
    EXPECT_EQ(track.race.leader(), 1U);
  });
}

TEST(Race, SkippedRunsBringARematchCloser) {
  Track track({1, 100});
  track.run(10);
  EXPECT_EQ(track.run(10)[1], 0);
  track.race.skip(1000000);
  EXPECT_EQ(track.run(10)[1], 2);
}

TEST(Race, AFloorAboveTheLeaderSparesEveryRun) {
  Track track({1, 5, 0.5});
  track.race.set_floor(1, 3);
  track.race.set_floor(2, 0.4);
  EXPECT_EQ(track.run(10000)[1], 0);
  EXPECT_EQ(track.race.leader(), 2U);
}

TEST(Race, AWrongExpectationOnlyDelaysTheWinner) {
  Track track({2, 1});
  track.race.expect_handicap(1, 3);
  EXPECT_EQ(track.run(100)[1], 0);
  track.run(200);
  EXPECT_EQ(track.race.leader(), 1U);
}

TEST(Race, ASmallExpectedHandicapChangesNothing) {
  Track track({2, 1});
  track.race.expect_handicap(1, 1.2);
  track.run(8);
  EXPECT_EQ(track.race.leader(), 1U);
}

TEST(Race, AWithdrawnAlternativeNeverRunsAgain) {
  for (int runs_before = 0; runs_before < 40; ++runs_before) {
    Track track({1, 3, 2});
    track.run(runs_before);
    track.race.withdraw(0);
    // A run that was under way on another thread.
    track.race.record(0, 0.1);
    EXPECT_EQ(track.run(5000)[0], 0) << runs_before;
    EXPECT_EQ(track.race.leader(), 2U) << runs_before;
  }
}

TEST(Race, WithdrawingTheOnlyOneThatRanWakesTheOthers) {
  Track track({1, 30, 20});
  track.race.expect_handicap(1, 30);
  track.race.expect_handicap(2, 20);
  track.run(10);
  track.race.withdraw(0);
  EXPECT_EQ(track.run(12)[0], 0);
  EXPECT_EQ(track.race.leader(), 2U);
}

TEST(Race, WithdrawingTheLeaderReopensTheRace) {
  Track track({1, 5000, 1000});
  track.race.expect_handicap(2, 1000);
  track.run(10);
  track.race.withdraw(0);
  EXPECT_LT(track.run(1000)[1], 20);
  EXPECT_EQ(track.race.leader(), 2U);
}

TEST(Race, WithdrawingALoserLeavesTheRaceSettled) {
  Track track({1, 30, 20});
  track.run(10);
  track.race.withdraw(1);
  EXPECT_TRUE(track.race.is_settled());
  EXPECT_EQ(track.race.leader(), 0U);
}

TEST(Race, SettlesWhenResultsArriveLate) {
  for (std::size_t threads = 2; threads <= 8; ++threads) {
    const std::vector<double> costs{3, 1, 1.3};
    Race race(costs.size());
    for (int round = 0; round < 12; ++round) {
      std::vector<std::size_t> running(threads);
      std::generate(running.begin(), running.end(),
                    [&] { return race.next(); });
      for (const std::size_t chosen : running)
        race.record(chosen, costs[chosen]);
    }
    EXPECT_EQ(race.leader(), 1U) << threads;
    EXPECT_TRUE(race.cost(2)) << threads;
  }
}

} // namespace
} // namespace apollo::runtime
