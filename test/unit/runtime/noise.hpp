// What a machine does to timings, from a seed.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <random>

namespace apollo::runtime {

struct Conditions {
  double jitter = 0.1;     ///< A run takes up to this share longer.
  double outlier_rate = 0; ///< The share of runs that take 100 times as long.
  double cold_factor = 1;  ///< For the first run after a switch.
};

class Noise {
public:
  Noise(unsigned seed, Conditions conditions)
      : random(seed), conditions(conditions) {}

  double distort(std::size_t alternative, double cost) {
    cost *= 1 + (conditions.jitter * uniform());
    if (uniform() < conditions.outlier_rate)
      cost *= 100;
    if (previous != alternative)
      cost *= conditions.cold_factor;
    previous = alternative;
    return cost;
  }

private:
  // The standard's distributions differ between libraries.
  double uniform() { return static_cast<double>(random()) / 0x1p32; }

  std::mt19937 random;
  Conditions conditions;
  std::optional<std::size_t> previous;
};

template <class Check> void for_each_seed(Check check) {
  for (unsigned seed = 0; seed < 100 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    check(seed);
  }
}

} // namespace apollo::runtime
