// The searches on the NetPIPE example's space, as `utils/bench search` runs them, with simulated times of the shape and the noise that two ranks of a virtual machine show.
#include "../search/surfaces.hpp"
#include "search/command_tuner.hpp"
#include "specifications.hpp"
#include "store/files.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>

namespace apollo::tune {
namespace {

class SimulatedNetpipe : public testing::Test {
protected:
  struct Result {
    double microseconds;
    std::size_t combinations;
    std::size_t runs;
  };

  const Value &value(std::size_t combination, const char *name) const {
    const std::size_t index =
        find_parameter(example.parameters, name).value_or(0);
    return example.parameters[index].values[space.point(combination)[index]];
  }

  /// A cliff at the eager limit, and under it one for each copy mechanism.
  double microseconds(std::size_t combination) const {
    const double eager = value(combination, "eager_limit").number;
    const std::string &copy = value(combination, "single_copy").text;
    if (eager > 8192)
      return value(combination, "fbox_size").number > 32768 ? 1.3 : 1.43;
    if (copy == "cma")
      return eager > 1024 ? 3.8 : 4.7;
    const double fragments = 8192 / value(combination, "max_send").number;
    return (copy == "none" ? 1.5 : 1.6) + (0.13 * std::ceil(fragments));
  }

  Result search(const TunerSettings &settings, unsigned seed) const {
    runtime::Dice dice(seed);
    CommandTuner tuner(space, settings);
    while (const auto combination = tuner.ask()) {
      const double time = microseconds(*combination) *
                          dice.between(0.93, 1.07) *
                          (dice.chance(0.2) ? 0.8 : 1) *
                          (dice.chance(0.05) ? dice.between(1.2, 2.5) : 1);
      tuner.tell({RunOutcome::Kind::measured, 65536 / time, ""});
    }
    return {microseconds(tuner.ranking().front().combination),
            tuner.combinations_tried(), tuner.runs()};
  }

  const std::string example_path =
      std::filesystem::path(__FILE__).parent_path() /
      "../../../docs/examples/search/netpipe.json";
  const Specification example = parse_specification(
      runtime::read_file(example_path, 10'000), example_path);
  const runtime::Space space = list_combinations(example);
};

TEST_F(SimulatedNetpipe, SearchesMatchBruteForceInATenthOfItsEffort) {
  using runtime::SearchMethod;
  const Result brute = search({SearchMethod::brute_force, {}, 1, true}, 0);
  EXPECT_EQ(brute.microseconds, 1.3);
  EXPECT_EQ(brute.combinations, 594U);
  for (const auto method :
       {SearchMethod::by_attribute, SearchMethod::factorial}) {
    unsigned successes = 0;
    for (unsigned seed = 1; seed <= 100; ++seed) {
      const Result found = search({method, 130, 2, true}, seed);
      EXPECT_LE(10 * found.combinations, brute.combinations);
      EXPECT_LE(10 * found.runs, brute.runs);
      EXPECT_LT(found.microseconds, 1.8);
      successes += found.microseconds <= 1.05 * brute.microseconds ? 1 : 0;
    }
    EXPECT_GE(successes, 85U);
  }
}

} // namespace
} // namespace apollo::tune
