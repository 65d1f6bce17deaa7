#include "mpi/tuning/drift.hpp"

#include <algorithm>

namespace apollo::mpi::detail {
namespace {

constexpr double drift_factor = 1.5;
constexpr std::uint64_t calls_before_second_look = 500;
constexpr double share_for_set_up = 0.005;
constexpr double most_quiet_calls = 1e9;

} // namespace

void DriftWatch::settle(const Combination &winner, double cost) {
  reference = cost;
  is_suspicious = false;
  // Searches that only confirm the winner become rarer.
  interval = winner != settled_on ? first_interval
                                  : std::min(2 * interval, longest_interval);
  settled_on = winner;
}

bool DriftWatch::has_drifted(double cost) {
  const double before = reference.value_or(cost);
  reference = before;
  const bool differs =
      cost > drift_factor * before || before > drift_factor * cost;
  if (differs && is_suspicious)
    return true;
  is_suspicious = differs;
  if (!differs)
    interval = std::min(2 * interval, longest_interval);
  return false;
}

std::uint64_t DriftWatch::quiet_calls(double set_up_calls) const {
  if (is_suspicious)
    return calls_before_second_look;
  const double affordable =
      std::min(set_up_calls / share_for_set_up, most_quiet_calls);
  return std::max(interval, static_cast<std::uint64_t>(affordable));
}

} // namespace apollo::mpi::detail
