// Tells when the leader's cost has changed so much that the results of its race
// may no longer hold.
#pragma once

#include <optional>

namespace apollo::runtime {

class DriftDetector {
public:
  /// Drift has to show in so many costs in a row.
  explicit DriftDetector(unsigned confirmations)
      : confirmations(confirmations) {}

  /// Without a cost, the next one becomes the reference.
  void reset(std::optional<double> cost = std::nullopt) {
    reference = cost;
    differing = 0;
  }

  /// If the cost has drifted, returns it over the reference, which it replaces.
  std::optional<double> check(double cost) {
    constexpr double factor = 1.5;
    const double before = reference.value_or(cost);
    const bool differs = cost > factor * before || before > factor * cost;
    reference = before;
    differing = differs ? differing + 1 : 0;
    if (differing < confirmations)
      return std::nullopt;
    reset(cost);
    return cost / before;
  }

  /// The last cost differed, but that has yet to be confirmed.
  bool is_suspicious() const { return differing > 0; }

private:
  unsigned confirmations;
  unsigned differing = 0;
  std::optional<double> reference;
};

} // namespace apollo::runtime
