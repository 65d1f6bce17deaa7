// Comparing times on a noisy machine. All arms run in every round, a figure is
// the median over the rounds, and the baseline also runs against itself.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

namespace apollo::bench {

inline constexpr int fewest_rounds = 15;

/// A value for each round.
using Series = std::vector<double>;
/// Runs once and returns its time.
using Arm = std::function<double()>;

/// Shuffles each round, so that no arm always inherits another's caches.
inline std::vector<Series> interleave(const std::vector<Arm> &arms,
                                      int rounds) {
  std::vector<Series> times(arms.size());
  std::vector<std::size_t> order(arms.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(1);
  for (int round = 0; round < rounds; ++round) {
    std::shuffle(order.begin(), order.end(), random);
    for (const std::size_t arm : order)
      times[arm].push_back(arms[arm]());
  }
  return times;
}

inline Series ratios(Series left, const Series &right) {
  std::transform(left.begin(), left.end(), right.begin(), left.begin(),
                 std::divides());
  return left;
}

inline Series differences(Series left, const Series &right) {
  std::transform(left.begin(), left.end(), right.begin(), left.begin(),
                 std::minus());
  return left;
}

inline double median(Series values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The position of the lowest median.
inline std::size_t fastest(const std::vector<Series> &times) {
  Series medians(times.size());
  std::transform(times.begin(), times.end(), medians.begin(), median);
  return std::min_element(medians.begin(), medians.end()) - medians.begin();
}

/// A median with its 95% interval.
struct Estimate {
  double median;
  double low;
  double high;
};

/// The interval is the sign test's, which assumes nothing about the noise: the
/// number of values below the true median is binomial.
inline Estimate estimate(Series values) {
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  Estimate result{median(values), -HUGE_VAL, HUGE_VAL};
  double log_chance = -count * std::log(2.0);
  double tail = std::exp(log_chance);
  for (std::size_t rank = 0; tail <= 0.025; ++rank) {
    result.low = values[rank];
    result.high = values[values.size() - 1 - rank];
    const auto below = static_cast<double>(rank);
    log_chance += std::log((count - below) / (below + 1));
    tail += std::exp(log_chance);
  }
  return result;
}

struct Goal {
  double limit;  ///< The figure should be at most this.
  double margin; ///< The difference that the measurement must resolve.
};

enum class Verdict : std::uint8_t { met, missed, unresolved };

/// `control_error` is how far the baseline came out from itself.
inline Verdict judge(Estimate figure, double control_error, int rounds,
                     Goal goal) {
  if (rounds < fewest_rounds || std::abs(control_error) > goal.margin)
    return Verdict::unresolved;
  if (figure.high <= goal.limit)
    return Verdict::met;
  return figure.low > goal.limit ? Verdict::missed : Verdict::unresolved;
}

} // namespace apollo::bench
