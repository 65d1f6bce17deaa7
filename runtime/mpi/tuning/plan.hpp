// What passes between the ranks that make calls and the one that decides. Only
// rank 0 plans, so no difference among the ranks, in their clocks, settings,
// files or arithmetic, can make them disagree.
#pragma once

#include "tuning/search/space.hpp"

#include <cstdint>
#include <limits>
#include <vector>

namespace apollo::mpi::detail {

/// An alternative for each of the operations that are tuned together.
using Combination = runtime::Point;

inline constexpr std::uint64_t for_ever =
    std::numeric_limits<std::uint64_t>::max();

struct Plan {
  /// Each is run for `calls` successive calls. None if nothing is left that
  /// could run.
  std::vector<Combination> visits;
  std::uint64_t calls = 0;
  /// What stays prepared besides. The first is the best so far.
  std::vector<Combination> kept;
  bool is_timed = false;
  /// Whether a barrier comes before each call, and not only each visit.
  bool is_synchronised = false;
  bool is_settled = false;
};

/// How a plan went, on the rank where each figure was greatest.
struct Outcome {
  /// For each visit, the time of a call over its work. Infinite if it could not
  /// be prepared.
  std::vector<double> costs;
  double work = 1; ///< Of the latest call.
  /// The usual time between the end of one call and the next.
  double pause = 0;
  /// The time spent in preparing the visits.
  double set_up = 0;
};

/// Has no clock and does not communicate.
class Planner {
public:
  virtual ~Planner() = default;
  virtual Plan first() = 0;
  virtual Plan next(const Outcome &outcome) = 0;
  /// What a region may try in the place of an operation's winner, which comes
  /// first. Empty if the choice is fixed.
  virtual runtime::Batch shortlist() const { return {}; }
};

inline Plan settled_plan(const Combination &winner, std::uint64_t calls) {
  return {{winner}, calls, {winner}, false, false, /*is_settled=*/true};
}

/// From one rank's times for the calls of a visit. The first is left out, as it
/// meets the caches that another alternative has left, and so are disturbances.
double cost_of_visit(std::vector<double> times);

/// Ranks that compute between calls arrive at different times, and the early
/// ones would measure the wait. But calls in close succession overlap across
/// ranks, which a barrier would hide.
bool needs_barriers(double pause, double seconds);

} // namespace apollo::mpi::detail
