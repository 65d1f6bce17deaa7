#include "tuning/contest.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

constexpr double drift_factor = 1.5;
constexpr std::size_t samples_to_show_drift = 3;
constexpr double surprise_factor = 1.5;
constexpr unsigned most_excuses = 2;
/// No interruption explains a run of this many seconds.
constexpr double longest_outlier = 1;

} // namespace

bool Contest::is_ready_for_trial() const {
  return !trial && !leader_costs.empty() &&
         runs_since_trial >=
             (leader_costs.lowest() < shortest_run_that_warms_itself ? 2U : 1U);
}

void Contest::begin(const Trial &next) {
  trial = next;
  first_run.reset();
}

bool Contest::record(std::size_t alternative, double cost) {
  total += cost;
  if (alternative == leading)
    return record_leader(cost);
  // Another thread may have ended the trial meanwhile.
  return trial && trial->alternative == alternative && record_challenger(cost);
}

bool Contest::record_leader(double cost) {
  leader_costs.add(cost);
  ++runs_since_trial;
  if (leader_costs.size() < samples_to_show_drift)
    return false;
  const double typical = leader_costs.typical();
  const double slowdown = typical / anchor.value_or(typical);
  const bool has_drifted =
      slowdown > drift_factor || slowdown < 1 / drift_factor;
  if (has_drifted)
    mark_stale(slowdown);
  if (has_drifted || !anchor)
    anchor = typical;
  return has_drifted;
}

bool Contest::record_challenger(double cost) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): record() has checked
  const Trial current = *trial;
  const double reference = leader_costs.lower_of_last_two();
  const double handicap = std::min(cost, first_run.value_or(cost)) / reference;
  const bool has_won = handicap < winning_handicap;
  const bool may_be_misjudged =
      current.is_debut || reference < shortest_run_that_warms_itself ||
      (handicap > surprise_factor * current.expected_handicap &&
       cost < longest_outlier);
  if (!first_run && !has_won && may_be_misjudged) {
    first_run = cost;
    return false;
  }

  trial.reset();
  runs_since_trial = 0;
  Standing &challenger = standings[current.alternative];
  if (has_won && (challenger.has_just_won || current.is_backed)) {
    promote(current.alternative, handicap);
    leader_costs.add(handicap * reference);
    return true;
  }
  if (challenger.is_stale || challenger.has_just_won)
    challenger.handicaps.clear();
  challenger.handicaps.add(handicap);
  challenger.defeats += has_won ? 0 : 1;
  challenger.has_just_won = has_won;
  challenger.is_stale = false;
  challenger.tried_at = total;
  return true;
}

void Contest::promote(std::size_t alternative, double handicap) {
  // The narrower of two wins is the more likely one.
  if (standings[alternative].has_just_won)
    handicap = std::max(handicap, standings[alternative].handicaps.lowest());
  standings[alternative] = {};
  standings[leading].handicaps.add(1);
  standings[leading].tried_at = total;
  for (Standing &other : standings) {
    other.handicaps.scale(1 / handicap);
    other.has_just_won = false;
  }
  leading = alternative;
  leader_costs.clear();
  anchor.reset();
}

/// For all that is known, only the leader has changed.
void Contest::mark_stale(double leader_slowdown) {
  for (Standing &other : standings) {
    other.handicaps.scale(1 / leader_slowdown);
    other.is_stale = !other.handicaps.empty();
    if (other.is_stale && other.handicaps.typical() < far_worse)
      other.defeats = 0;
  }
}

void Contest::assume(std::size_t alternative, double handicap,
                     unsigned defeats) {
  if (alternative == leading)
    return;
  standings[alternative].handicaps.add(handicap);
  standings[alternative].defeats = defeats;
}

void Contest::hear(std::size_t alternative, double handicap, unsigned defeats) {
  Standing &other = standings[alternative];
  if (alternative == leading || other.is_withdrawn)
    return;
  // Only once, or frequent news would put off its trial for ever.
  if (other.handicaps.empty()) {
    other.tried_at = total;
    if (trial && trial->alternative == alternative)
      trial.reset();
  }
  other.handicaps.clear();
  other.has_just_won = handicap < winning_handicap;
  assume(alternative, handicap, other.has_just_won ? 0 : defeats);
}

void Contest::excuse(std::size_t alternative, double implied_handicap) {
  Standing &other = standings[alternative];
  if (other.handicaps.empty() || other.excuses == most_excuses ||
      implied_handicap > surprise_factor ||
      other.handicaps.typical() < surprise_factor * implied_handicap)
    return;
  other.handicaps.clear();
  other.handicaps.add(implied_handicap);
  other.is_stale = true;
  other.defeats = 0;
  other.tried_at = -HUGE_VAL;
  ++other.excuses;
}

void Contest::doubt() {
  mark_stale(1);
  leader_costs.clear();
  runs_since_trial = 0;
  anchor.reset();
  trial.reset();
}

void Contest::rule_out(std::size_t alternative) {
  standings[alternative].ruled_out_until = 2 * total;
  if (trial && trial->alternative == alternative)
    trial.reset();
}

void Contest::withdraw(std::size_t alternative, std::size_t successor) {
  standings[alternative] = {};
  standings[alternative].is_withdrawn = true;
  if (trial && trial->alternative == alternative)
    trial.reset();
  if (alternative != leading)
    return;
  // The others were compared with it.
  for (Standing &other : standings)
    if (!other.is_withdrawn)
      other = {};
  leading = successor;
  doubt();
}

} // namespace apollo::runtime
