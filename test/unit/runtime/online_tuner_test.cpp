#include "simulation.hpp"

#include <functional>

namespace apollo::runtime::simulation {
namespace {

/// Patches take turns. `describe` gives each a feature, and says whether threads
/// are slow on it. The first feature is a time step, which tells nothing.
Tally run_patches(Machine &machine, int steps,
                  const std::function<bool(int, FeatureView &)> &describe) {
  machine.latency[device] = 1;
  Tally tally;
  for (int step = 0; step < steps; ++step) {
    for (int patch = 0; patch < 10; ++patch) {
      machine.features = {{static_cast<double>(step)}, {}};
      machine.per_item[threads] =
          describe(patch, machine.features[1]) ? 3e-9 : 0.25e-9;
      machine.launch(100000, tally);
    }
  }
  return tally;
}

void expect_it_to_matter(
    const std::function<bool(int, FeatureView &)> &describe) {
  for_each_seed([&](unsigned seed) {
    Machine machine(seed);
    run_patches(machine, 1000, describe);
    // Either alternative alone is above 1.7.
    EXPECT_LT(run_patches(machine, 200, describe).slowdown(), 1.05);
  });
}

TEST(OnlineTuner, LearnsAThresholdOnANumber) {
  expect_it_to_matter([](int patch, FeatureView &feature) {
    feature.number = patch;
    return patch > 5;
  });
}

TEST(OnlineTuner, LearnsAText) {
  static constexpr std::array materials{"air", "steel", "water"};
  expect_it_to_matter([](int patch, FeatureView &feature) {
    feature.text = materials.at(patch % 3);
    return patch % 3 == 1;
  });
}

TEST(OnlineTuner, TellsMissingFromZero) {
  expect_it_to_matter([](int patch, FeatureView &feature) {
    if (patch % 2 == 0)
      feature.number = 0;
    return patch % 2 == 0;
  });
}

TEST(OnlineTuner, AsksNoQuestionAboutFeaturesThatDoNotMatter) {
  for_each_seed([](unsigned seed) {
    Conditions conditions;
    conditions.jitter = 0.5;
    conditions.outlier_rate = 0.02;
    Machine machine(seed, conditions);
    run_patches(machine, 1000, [](int patch, FeatureView &feature) {
      feature.number = patch;
      return false;
    });
    EXPECT_FALSE(machine.tuner.has_splits());
  });
}

TEST(OnlineTuner, TakesAChangeOverTimeForDrift) {
  Machine machine;
  int launches = 0;
  run_patches(machine, 400,
              [&](int, FeatureView &) { return ++launches > 200; });
  EXPECT_FALSE(machine.tuner.has_splits());
  EXPECT_EQ(machine.winner(100000), serial);
}

} // namespace
} // namespace apollo::runtime::simulation
