#include "tuning/threading_threshold.hpp"

#include "tuning/contest.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

/// Threads have started by then, and the contests have first results.
constexpr double seconds_before_first_trial = 0.01;
constexpr double seconds_in_window = 2e-3;
constexpr double most_runs_in_window = 2048;
constexpr double largest_window_scale = 16;
/// What a run takes longer for being timed.
constexpr double seconds_of_timing = 0.3e-6;
/// The next trial waits for this many times what the last one lost.
constexpr double rest_by_loss = 100;
/// Early results are the least sure, so a young program waits no longer than
/// this many times its age.
constexpr double longest_wait_by_age = 3;
/// A loss by less may turn as the cores or the problem change.
constexpr double hopeless_handicap = 2;
constexpr unsigned most_hopeful_doublings = 2;
constexpr unsigned most_hopeless_doublings = 10;
/// A window misses the rare stalls of threads, and what the code between runs
/// pays for their data.
constexpr double unseen_cost_of_threads = 1.1;
/// A result holds for runs up to this much longer than those that it met.
constexpr double reach = 4;

} // namespace

double ThreadingThreshold::limit() const {
  if (phase == Phase::resting)
    return settled;
  return (phase == Phase::leader) == (settled > 0) ? most_work_to_restrain : 0;
}

void ThreadingThreshold::earn(double seconds) {
  earned += seconds;
  if (phase == Phase::resting &&
      earned >= std::max(next_trial_at, seconds_before_first_trial))
    phase = Phase::leader;
}

void ThreadingThreshold::record(const TimedRun &run) {
  if (phase == Phase::resting)
    return;
  window().add(run);
  if (window().seconds() >= scale() * seconds_in_window)
    advance();
}

void ThreadingThreshold::count_run() {
  if (phase != Phase::resting &&
      static_cast<double>(++runs_in_phase) >= scale() * most_runs_in_window)
    advance();
}

Window &ThreadingThreshold::window() {
  if (phase == Phase::leader)
    return leader;
  return phase == Phase::changing ? changing : challenger;
}

double ThreadingThreshold::scale() const {
  return phase == Phase::changing ? window_scale / 2 : window_scale;
}

void ThreadingThreshold::advance() {
  runs_in_phase = 0;
  if (phase == Phase::challenger) {
    judge();
    leader = changing = challenger = {};
    phase = Phase::resting;
  } else {
    phase = phase == Phase::leader ? Phase::changing : Phase::challenger;
  }
}

void ThreadingThreshold::judge() {
  const auto found = challenger.compare_with(leader);
  const bool was_restrained = settled > 0;
  const double handicap = found ? found->handicap : hopeless_handicap;
  const bool has_won = (was_restrained ? handicap * unseen_cost_of_threads
                                       : handicap / unseen_cost_of_threads) <
                       Contest::winning_handicap;
  if (!found)
    window_scale = std::min(2 * window_scale, largest_window_scale);
  else if (has_won != was_restrained)
    settled = std::min(reach * found->longest, most_work_to_restrain);
  else
    settled = 0;

  defeats = has_won ? 0 : defeats + 1;
  // A second trial soon undoes a win that was luck.
  has_just_won = has_won && !has_just_won;
  next_trial_at = earned + (has_just_won ? seconds_before_first_trial
                                         : rest_after_trial(handicap));
}

double ThreadingThreshold::rest_after_trial(double handicap) const {
  const std::size_t runs = leader.size() + changing.size() + challenger.size();
  const double lost = ((changing.seconds() + challenger.seconds()) *
                       (1 - std::min(handicap, 1 / handicap))) +
                      (seconds_of_timing * static_cast<double>(runs));
  const unsigned doublings =
      std::min(defeats, handicap < hopeless_handicap ? most_hopeful_doublings
                                                     : most_hopeless_doublings);
  return std::min(std::ldexp(rest_by_loss * lost, static_cast<int>(doublings)),
                  longest_wait_by_age * earned);
}

} // namespace apollo::runtime
