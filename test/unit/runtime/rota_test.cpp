#include "tuner/rota.hpp"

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

Turns take_turns(Rota &rota, double seconds, std::uint64_t runs) {
  Turns turns;
  std::size_t previous = SIZE_MAX;
  while (turns.runs < runs || turns.stood_for != turns.runs) {
    const Step step = rota.next(1000, HUGE_VAL);
    turns.runs += std::max(step.unmeasured, 1U);
    if (step.unmeasured == 0) {
      turns.stood_for += rota.record(1000, seconds);
      ++turns.samples[step.alternative];
      turns.places_in_cycle[step.alternative].insert(turns.runs % 4);
      turns.cold_samples += step.alternative != previous ? 1 : 0;
    }
    previous = step.alternative;
  }
  return turns;
}

TEST(Rota, SamplesEvenlyAndWarm) {
  Rota rota({0, 1, 2, 3}, 1);
  const Turns turns = take_turns(rota, 1e-4, 2000);
  for (const auto &[alternative, samples] : turns.samples) {
    EXPECT_NEAR(samples, turns.samples.at(0), 1);
    EXPECT_EQ(turns.places_in_cycle.at(alternative).size(), 4U);
  }
  EXPECT_EQ(turns.samples.size(), 4U);
  EXPECT_EQ(turns.cold_samples, 1);
}

TEST(Rota, SamplesEveryLongRunAndFewShortOnes) {
  Rota slow({0, 1}, 1);
  EXPECT_EQ(take_turns(slow, 0.1, 100).samples.at(0), 50U);
  Rota quick({0, 1}, 1);
  EXPECT_LT(take_turns(quick, 1e-8, 10000000).samples.at(0), 5000U);
}

TEST(Rota, LeavesOutWhatIsWithdrawn) {
  Rota rota({0, 1, 2}, 1);
  rota.next(1000, HUGE_VAL);
  rota.withdraw(1);
  EXPECT_EQ(take_turns(rota, 1e-4, 100).samples.count(1), 0U);
}

} // namespace
} // namespace apollo::runtime
