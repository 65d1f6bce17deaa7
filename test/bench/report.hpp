// Shows paired comparisons as rows of Google Benchmark.
#pragma once

#include "paired.hpp"

#include <benchmark/benchmark.h>

#include <optional>
#include <string>

namespace apollo::bench {

struct Options {
  int rounds = 21;
  int trial_rounds = 7; ///< To choose a baseline.
  /// Only check that everything runs and gives right results.
  bool quick = false;
};

struct Comparison {
  double seconds; ///< Of what is being judged.
  Estimate ratio;
  Estimate control;
  std::optional<Verdict> verdict; ///< None if the row claims nothing.
  std::string claim;
  benchmark::UserCounters details;
};

/// `compare` runs all rounds, and throws if some result is wrong.
void add_row(const std::string &name, benchmark::TimeUnit unit,
             const std::function<Comparison()> &compare);

void add_launch_rows(const Options &options);

} // namespace apollo::bench
