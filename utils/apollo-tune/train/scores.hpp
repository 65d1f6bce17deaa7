// How well a tree chooses, against the fastest variant of each cell.
#pragma once

#include "train/costs.hpp"
#include "train/features.hpp"

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace apollo::tune {

struct Score {
  double launches = 0;
  double near_fastest = 0; ///< Launches within `tie_margin` of the fastest.
  double fastest = 0;
  double nanoseconds = 0;
  double least_nanoseconds = 0;

  void add(double count, double time, double least);
  void add(const Score &other);
  /// The time lost, as a share of the least possible.
  double regret() const { return (nanoseconds / least_nanoseconds) - 1; }
};

struct Scorecard {
  Score model;
  /// The relative standard error of the fastest time, summed over launches.
  double error = 0;
  /// Of always taking one variant. Where a launch lacks it, its default.
  std::map<std::string, Score> constants;
  /// Launches, by the fastest variant and the chosen.
  std::map<std::pair<std::string, std::string>, double> confusion;
};

/// For each feature, the logarithm of how much slower a launch gets if it takes
/// that value from another launch, summed over launches.
using Importance = std::map<std::string, double>;

/// Held-out samples of one regime of a kernel, which say what each choice would
/// cost. Only cells where two variants ran are kept.
class TestSet {
public:
  TestSet(const Kernel &kernel, const Timings &samples);

  /// Adds to `card`, whose `constants` name the variants to try. Returns the
  /// tree's own score.
  Score evaluate(SampleDecider &tree, Scorecard &card) const;

  /// Takes other values from the rows of `donors`.
  void add_importance(SampleDecider &tree, const Timings &donors,
                      Importance &importance) const;

private:
  std::size_t choice_in(const CellCosts &cell,
                        const runtime::Decision &decision) const;
  std::size_t legal_in(const CellCosts &cell, std::string_view variant) const;

  const Kernel *kernel;
  Timings timings;
  Costs costs;
  std::vector<std::size_t> places; ///< By Kernel::cells: index into `costs`.
};

} // namespace apollo::tune
