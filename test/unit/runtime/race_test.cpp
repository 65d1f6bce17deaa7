#include "tuning/drift.hpp"
#include "tuning/race.hpp"
#include "tuning/rounds.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace apollo::runtime {
namespace {

constexpr Race::Rules two_wins{0.97, 2};

TEST(Race, TheLeadTakesWinsInARow) {
  Race race(2, 0, two_wins);
  race.record(1, 0.8);
  EXPECT_FALSE(race.has_earned_lead(1));
  race.record(1, 1.1);
  race.record(1, 0.8);
  EXPECT_FALSE(race.has_earned_lead(1));
  race.record(1, 0.8);
  EXPECT_TRUE(race.has_earned_lead(1));
}

TEST(Race, AGainWithinTheMarginIsADefeat) {
  Race race(2, 0, two_wins);
  race.record(1, 0.99);
  race.record(1, 0.99);
  EXPECT_FALSE(race.has_earned_lead(1));
  EXPECT_EQ(race.standing(1).defeats, 2U);
}

TEST(Race, RatiosFollowANewLeader) {
  Race race(3, 0, two_wins);
  race.record(2, 1.5);
  race.record(1, 0.5);
  race.record(1, 0.5);
  race.promote(1);
  EXPECT_EQ(race.leader(), 1U);
  EXPECT_DOUBLE_EQ(race.ratio(0), 2);
  EXPECT_DOUBLE_EQ(race.ratio(2), 3);
}

TEST(Race, AWithdrawnLeaderTakesItsComparisonsWithIt) {
  Race race(3, 0, two_wins);
  race.record(2, 1.5);
  race.withdraw(0, 1);
  EXPECT_EQ(race.leader(), 1U);
  EXPECT_TRUE(race.standing(0).is_withdrawn);
  EXPECT_TRUE(race.standing(2).ratios.empty());
}

TEST(Drift, MustShowAsOftenAsAsked) {
  DriftDetector drift(2);
  drift.reset(1);
  EXPECT_FALSE(drift.check(2));
  EXPECT_TRUE(drift.is_suspicious());
  EXPECT_FALSE(drift.check(1.2));
  EXPECT_FALSE(drift.check(0.5));
  EXPECT_EQ(drift.check(0.5), 0.5);
  EXPECT_FALSE(drift.check(0.5));
}

/// The machine's speed changes by up to a factor of 3 from round to round.
std::optional<std::size_t> winner_of(const std::vector<double> &costs,
                                     Race::Rules rules, unsigned seed = 1) {
  std::mt19937 random(seed);
  Rounds rounds(all_where(costs.size(), [](auto) { return true; }), 30, rules);
  for (Batch round; !(round = rounds.ask()).empty();) {
    const double speed = std::uniform_real_distribution(1.0, 3.0)(random);
    std::vector<double> measured;
    for (const std::size_t contender : round)
      measured.push_back(costs[contender] * speed *
                         std::uniform_real_distribution(1.0, 1.01)(random));
    rounds.tell(measured);
  }
  return rounds.winner();
}

TEST(Rounds, FindASmallGainOnAMachineThatChangesSpeed) {
  for (unsigned seed = 0; seed < 100; ++seed)
    EXPECT_EQ(winner_of({1, 2, 0.98, 1.1}, Rounds::no_incumbent, seed), 2U);
}

TEST(Rounds, KeepAnIncumbentUnlessTheMarginIsMet) {
  EXPECT_EQ(winner_of({1, 0.985}, Rounds::with_incumbent(0.03)), 0U);
  EXPECT_EQ(winner_of({1, 0.9}, Rounds::with_incumbent(0.03)), 1U);
}

TEST(Rounds, PassOverFailures) {
  const Race::Rules rules = Rounds::with_incumbent(0.03);
  EXPECT_EQ(winner_of({HUGE_VAL, HUGE_VAL, 2, 1}, rules), 3U);
  EXPECT_EQ(winner_of({HUGE_VAL, HUGE_VAL}, rules), std::nullopt);
}

} // namespace
} // namespace apollo::runtime
