#include "tuning/search/brute_force.hpp"

#include <cmath>

namespace apollo::runtime {
namespace {

// One sample may be an outlier.
constexpr std::size_t fewest_samples = 2;
constexpr std::size_t most_samples = 15;
constexpr double standard_errors_of_doubt = 2.5;
constexpr double noticeable_gain = 0.015;

} // namespace

Batch BruteForce::plan() {
  const auto leader = measured.best();
  Batch round;
  // A former loser returns if the leader falls back or is withdrawn.
  for (const std::size_t contender : contenders) {
    const std::size_t samples = measured.samples(contender);
    if (!measured.is_withdrawn(contender) && contender != leader &&
        (!leader || samples < fewest_samples ||
         (samples < most_samples && can_beat(contender, *leader))))
      round.push_back(contender);
  }
  // The leader runs too, so that all meet the same conditions.
  if (leader && measured.samples(*leader) <
                    (round.empty() ? fewest_samples : most_samples))
    round.push_back(*leader);
  return round;
}

bool BruteForce::can_beat(std::size_t contender, std::size_t leader) const {
  const double own = measured.error(contender);
  const double other = measured.error(leader);
  const double doubt =
      standard_errors_of_doubt * std::sqrt((own * own) + (other * other));
  return measured.cost(contender) / measured.cost(leader) <
         1 + doubt - noticeable_gain;
}

} // namespace apollo::runtime
