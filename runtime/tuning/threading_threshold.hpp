// Decides whether short runs may use threads at all. Not thread-safe.
//
// A run on threads leaves its data in other cores' caches, and the runs after
// it pay for that. So threads can win each kernel's race while the program
// loses. Only a trial of all kernels together shows it: a window of runs as
// they are, a while for the data to move, and a window of them the other way.
#pragma once

#include "tuning/trials.hpp"
#include "tuning/window.hpp"

#include <cstddef>
#include <cstdint>

namespace apollo::runtime {

/// Seconds of one thread's work. Threads are never tried on less.
inline constexpr double least_work_to_restrain = 0.3e-6;
/// Beside more, the place of the data matters little.
inline constexpr double most_work_to_restrain = 1e-3;

class ThreadingThreshold {
public:
  /// Runs with less work than this stay on one thread. Zero if none do.
  double limit() const;
  /// The same, apart from any trial.
  double settled_limit() const { return settled; }
  /// If so, it must hear of every run.
  bool is_in_trial() const { return phase != Phase::idle; }

  /// How many trials have ended.
  std::uint32_t trials() const { return judged; }

  /// Short runs have used threads for this long, or have been kept from them.
  void earn(double seconds);
  void record(const TimedRun &run);
  /// For every run, timed or not, so that a trial ends in any case.
  void count_run();

private:
  enum class Phase : std::uint8_t { idle, leader, changing, challenger };

  Window &window();
  double scale() const;
  void advance();
  void judge();
  double wait_after_trial(double ratio) const;

  std::size_t challenger_of_race() const { return 1 - race.leader(); }

  /// Of threads, which lead at first, and one thread.
  Race race{2, 0, {Trials::rules.winning_ratio, 1}};
  Phase phase = Phase::idle;
  double settled = 0;
  double earned = 0;
  double next_trial_at = 0;
  std::uint32_t judged = 0;
  bool has_just_won = false;
  /// Grows until a window holds the program's cycle of kernels.
  double window_scale = 1;
  Window leader, changing, challenger;
  std::size_t runs_in_phase = 0;
};

} // namespace apollo::runtime
