// A first look at alternatives, the most promising first, for when there are
// few measurements to spend and some alternatives are very slow.
//
// An attribute's value is taken to be as good as the best alternative that has
// it. A very slow alternative is blamed on those of its values that no fast one
// has, and others that have all of these are passed over.
#pragma once

#include "tuning/search/strategy.hpp"

#include <optional>

namespace apollo::runtime {

class Screening {
public:
  /// The guesses are positive, and only their ratios matter.
  Screening(std::vector<Point> points, std::vector<double> guesses);

  /// Empty once none is left that could be the best.
  Batch plan(std::size_t most) const;
  /// Of several costs the least counts. An infinite one is a failure.
  void tell(std::size_t alternative, double cost);

  bool is_measured(std::size_t alternative) const {
    return costs[alternative].has_value();
  }
  /// As measured, or else as the others suggest.
  double cost(std::size_t alternative) const;
  /// Those that have succeeded, best first.
  Batch ranking() const;

private:
  double least_surprise(std::size_t attribute, std::size_t value) const;
  double blamed_cost(std::size_t alternative, const Batch &ranked) const;
  bool share_untried_value(std::size_t one, std::size_t other) const;

  std::vector<Point> points;
  std::vector<double> guesses;
  std::vector<std::optional<double>> costs;
};

} // namespace apollo::runtime
