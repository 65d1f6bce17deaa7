// How many calls a settled choice runs before it is timed again.
#pragma once

#include "mpi/tuning/plan.hpp"
#include "tuning/drift.hpp"

#include <algorithm>
#include <cstdint>

namespace apollo::mpi::detail {

class CheckInterval {
public:
  static constexpr std::uint64_t shortest = 2000;

  /// A race has ended on a winner with this cost.
  void settle(const Combination &winner, double cost) {
    drift.reset(cost);
    // Searches that only confirm the winner become rarer.
    interval = winner != settled_on ? shortest : doubled();
    settled_on = winner;
  }

  /// Takes the cost that a check found.
  bool has_drifted(double cost) {
    if (drift.check(cost))
      return true;
    if (!drift.is_suspicious())
      interval = doubled();
    return false;
  }

  /// The set-up of the next check takes as long as `set_up_calls`.
  std::uint64_t calls(double set_up_calls) const {
    constexpr std::uint64_t before_confirmation = 500;
    constexpr double share_for_set_up = 0.005;
    const double affordable = std::min(set_up_calls / share_for_set_up, 1e9);
    return drift.is_suspicious()
               ? before_confirmation
               : std::max(interval, static_cast<std::uint64_t>(affordable));
  }

private:
  std::uint64_t doubled() const {
    return std::min(2 * interval, 16 * shortest);
  }

  /// One check may have met a disturbance.
  runtime::DriftDetector drift{2};
  Combination settled_on;
  std::uint64_t interval = shortest;
};

} // namespace apollo::mpi::detail
