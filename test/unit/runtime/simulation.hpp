// Launches as the dispatch stub does, on a simulated machine.
#pragma once

#include "tuning/online_tuner.hpp"

#include "noise.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace apollo::runtime::simulation {

constexpr std::size_t serial = 0;
constexpr std::size_t threads = 1;
constexpr std::size_t device = 2;

/// Near the truth in shape only, as the runtime's are.
inline std::vector<CostModel> rough_guesses() {
  return {{30e-9, 0, 1}, {1.2e-6, 0, 0.5}, {1e-5, 0, 0.5}};
}

struct Tally {
  double slowdown() const { return seconds / best_seconds; }

  std::array<int, 3> runs{};
  int measured = 0;
  double seconds = 0;
  double best_seconds = 0;
};

/// Threads win from about 2,700 items, and the device from about 215,000.
class Machine {
public:
  explicit Machine(unsigned seed = 0, Conditions conditions = {},
                   const std::vector<CostModel> &guesses = rough_guesses())
      : tuner(SizeTuner(guesses, 0.4e-9), 3), noise(seed, conditions) {}

  Tally run(const std::vector<std::uint64_t> &sizes, int steps) {
    Tally tally;
    for (; steps > 0; --steps)
      for (const std::uint64_t size : sizes)
        launch(size, tally);
    return tally;
  }

  void launch(std::uint64_t size, Tally &tally) {
    Step &route = routes[detail::size_class(size)];
    const std::size_t leaf = tuner.leaf_for(features);
    if (route.unmeasured == 0)
      route = tuner.next(leaf, size, HUGE_VAL);
    const std::size_t chosen = route.alternative;
    const double observed = noise.distort(chosen, seconds(chosen, size));
    ++tally.runs.at(chosen);
    tally.seconds += seconds(chosen, size);
    tally.best_seconds += std::min(
        {seconds(serial, size), seconds(threads, size), seconds(device, size)});
    if (route.unmeasured > 0) {
      --route.unmeasured;
      return;
    }
    ++tally.measured;
    tuner.record(leaf, size, chosen, observed, features);
  }

  SizeTuner &sizes() { return tuner.sizes(0); }
  std::optional<std::size_t> winner(std::uint64_t size) {
    return sizes().leader(size);
  }

  OnlineTuner tuner;
  std::array<double, 3> latency{0, 2e-6, 5e-5};
  std::array<double, 3> per_item{1e-9, 0.25e-9, 0.025e-9};
  FeatureViews features;

private:
  double seconds(std::size_t alternative, std::uint64_t size) const {
    return latency.at(alternative) + (per_item.at(alternative) * size);
  }

  Noise noise;
  std::array<Step, detail::size_class_count> routes{};
};

} // namespace apollo::runtime::simulation
