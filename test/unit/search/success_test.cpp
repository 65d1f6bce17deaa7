// How often a search comes within 5% of the best of at least 5,000
// alternatives, with at most 2% as many runs. SEARCH_SEEDS=1000 gives the
// figures in docs/guides/function_sets.md.
#include "surfaces.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace apollo::runtime {
namespace {

constexpr std::array fast_methods{SearchMethod::by_attribute,
                                  SearchMethod::factorial};

/// In percent, for each disturbance and then each method.
std::vector<double>
success_rates(Family family, const std::vector<Disturbance> &disturbances) {
  const char *setting = std::getenv("SEARCH_SEEDS");
  const unsigned long seeds = setting != nullptr ? std::stoul(setting) : 100;
  std::vector<double> rates(disturbances.size() * fast_methods.size());
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Surface surface = make_surface(family, seed);
    EXPECT_GE(surface.costs.size(), 5000U);
    for (std::size_t i = 0; i < rates.size(); ++i) {
      const Disturbance &disturbance = disturbances[i / 2];
      Search search(surface.space, fast_methods[i % 2]);
      const auto outcome = run_search(search, surface.costs, disturbance, seed);
      // Warming up doubles the runs.
      EXPECT_LE(outcome.asked.size() * (disturbance.cold_factor > 1 ? 25 : 50),
                surface.costs.size());
      rates[i] += outcome.regret <= 0.05 ? 1 : 0;
    }
  }
  std::printf("success:");
  for (double &rate : rates)
    std::printf(" %5.1f", rate *= 100 / static_cast<double>(seeds));
  std::printf("\n");
  return rates;
}

void expect_success(Family family, double least, double least_when_noisy) {
  const auto rates = success_rates(family, {{0.03, 0.03}, {0.06, 0.05}});
  EXPECT_GE(std::min(rates[0], rates[1]), least);
  EXPECT_GE(std::min(rates[2], rates[3]), least_when_noisy);
}

TEST(Success, Bowl) { expect_success(Family::bowl, 95, 85); }
TEST(Success, Unordered) { expect_success(Family::unordered, 95, 80); }
TEST(Success, Irrelevant) { expect_success(Family::irrelevant, 95, 85); }
TEST(Success, Cliffs) { expect_success(Family::cliffs, 95, 85); }
TEST(Success, Valley) { expect_success(Family::valley, 85, 70); }
TEST(Success, Shifting) { expect_success(Family::shifting, 70, 55); }
TEST(Success, Switches) { expect_success(Family::switches, 90, 80); }
TEST(Success, Holes) { expect_success(Family::holes, 90, 80); }
TEST(Success, Failing) { expect_success(Family::failing, 90, 75); }

TEST(Success, ColdRuns) {
  for (const double rate : success_rates(Family::bowl, {{0.03, 0.03, 5}}))
    EXPECT_GE(rate, 95);
}

// Shows that these tests can tell a failure.
TEST(Success, NotWithANeedle) {
  for (const double rate : success_rates(Family::needle, {{0.03, 0.03}}))
    EXPECT_LE(rate, 5);
}

} // namespace
} // namespace apollo::runtime
