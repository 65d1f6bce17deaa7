#include "tuning/round_robin.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>

namespace apollo::runtime {
namespace {

struct Turns {
  std::map<std::size_t, std::uint64_t> samples;
  std::map<std::size_t, std::set<std::uint64_t>> places_in_cycle;
  std::uint64_t runs = 0;
  std::uint64_t stood_for = 0;
  int cold_samples = 0;
};

Turns take_turns(RoundRobin &round_robin, double seconds, std::uint64_t runs) {
  Turns turns;
  std::size_t previous = SIZE_MAX;
  while (turns.runs < runs || turns.stood_for != turns.runs) {
    const Step step = round_robin.next(1000, HUGE_VAL);
    turns.runs += std::max(step.unmeasured, 1U);
    if (step.unmeasured == 0) {
      turns.stood_for += round_robin.record(1000, seconds);
      ++turns.samples[step.alternative];
      turns.places_in_cycle[step.alternative].insert(turns.runs % 4);
      turns.cold_samples += step.alternative != previous ? 1 : 0;
    }
    previous = step.alternative;
  }
  return turns;
}

TEST(RoundRobin, SamplesEvenlyAndWarm) {
  RoundRobin round_robin({0, 1, 2, 3}, 1);
  const Turns turns = take_turns(round_robin, 1e-4, 2000);
  for (const auto &[alternative, samples] : turns.samples) {
    EXPECT_NEAR(samples, turns.samples.at(0), 1);
    EXPECT_EQ(turns.places_in_cycle.at(alternative).size(), 4U);
  }
  EXPECT_EQ(turns.samples.size(), 4U);
  EXPECT_EQ(turns.cold_samples, 1);
}

TEST(RoundRobin, SamplesEveryLongRunAndFewShortOnes) {
  RoundRobin slow({0, 1}, 1);
  EXPECT_EQ(take_turns(slow, 0.1, 100).samples.at(0), 50U);
  RoundRobin quick({0, 1}, 1);
  EXPECT_LT(take_turns(quick, 1e-8, 10000000).samples.at(0), 5000U);
}

TEST(RoundRobin, LeavesOutWhatIsWithdrawn) {
  RoundRobin round_robin({0, 1, 2}, 1);
  round_robin.next(1000, HUGE_VAL);
  round_robin.withdraw(1);
  EXPECT_EQ(take_turns(round_robin, 1e-4, 100).samples.count(1), 0U);
}

} // namespace
} // namespace apollo::runtime
