#include "tuning/threading_threshold.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

/// Threads have started by then, and the kernels' races have first results.
constexpr double seconds_before_first_trial = 0.01;
constexpr double seconds_in_window = 2e-3;
constexpr double most_runs_in_window = 2048;
constexpr double largest_window_scale = 16;
/// What a run takes longer for being timed.
constexpr double seconds_of_timing = 0.3e-6;
/// The next trial waits for this many times what the last one lost.
constexpr double wait_by_loss = 100;
/// Early results are the least sure, so a young program waits no longer than
/// this many times its age.
constexpr double longest_wait_by_age = 3;
/// A loss by less may turn as the cores or the problem change.
constexpr double hopeless_ratio = 2;
constexpr unsigned most_hopeful_doublings = 2;
constexpr unsigned most_hopeless_doublings = 10;
/// A window misses the rare stalls of threads, and what the code between runs
/// pays for their data.
constexpr double unseen_cost_of_threads = 1.1;
/// A result holds for runs up to this much longer than those that it met.
constexpr double reach = 4;
constexpr std::size_t one_thread = 1;

} // namespace

double ThreadingThreshold::limit() const {
  if (phase == Phase::idle)
    return settled;
  return (phase == Phase::leader) == (settled > 0) ? most_work_to_restrain : 0;
}

void ThreadingThreshold::earn(double seconds) {
  earned += seconds;
  if (phase == Phase::idle &&
      earned >= std::max(next_trial_at, seconds_before_first_trial))
    phase = Phase::leader;
}

void ThreadingThreshold::record(const TimedRun &run) {
  if (phase == Phase::idle)
    return;
  window().add(run);
  if (window().seconds() >= scale() * seconds_in_window)
    advance();
}

void ThreadingThreshold::count_run() {
  if (phase != Phase::idle &&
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
    phase = Phase::idle;
  } else {
    phase = phase == Phase::leader ? Phase::changing : Phase::challenger;
  }
}

void ThreadingThreshold::judge() {
  ++judged;
  const auto found = challenger.compare_with(leader);
  const double ratio = found ? found->ratio : hopeless_ratio;
  const std::size_t tried = challenger_of_race();
  race.record(tried, tried == one_thread ? ratio / unseen_cost_of_threads
                                         : ratio * unseen_cost_of_threads);
  const bool has_won = race.has_earned_lead(tried);
  if (has_won)
    race.promote(tried);
  if (!found)
    window_scale = std::min(2 * window_scale, largest_window_scale);
  else if (race.leader() == one_thread)
    settled = std::min(reach * found->longest, most_work_to_restrain);
  else
    settled = 0;

  // A second trial soon undoes a win that was luck.
  has_just_won = has_won && !has_just_won;
  next_trial_at = earned + (has_just_won ? seconds_before_first_trial
                                         : wait_after_trial(ratio));
}

double ThreadingThreshold::wait_after_trial(double ratio) const {
  const std::size_t runs = leader.size() + changing.size() + challenger.size();
  const double lost = ((changing.seconds() + challenger.seconds()) *
                       (1 - std::min(ratio, 1 / ratio))) +
                      (seconds_of_timing * static_cast<double>(runs));
  const unsigned doublings =
      std::min(race.standing(challenger_of_race()).defeats,
               ratio < hopeless_ratio ? most_hopeful_doublings
                                      : most_hopeless_doublings);
  return std::min(std::ldexp(wait_by_loss * lost, static_cast<int>(doublings)),
                  longest_wait_by_age * earned);
}

} // namespace apollo::runtime
