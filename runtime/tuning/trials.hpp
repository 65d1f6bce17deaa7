// Runs a race one timing at a time, for a client that times single calls.
//
// The leader runs. Another alternative gets a trial of one or two runs, which
// is compared with the leader's runs just before. `TrialBudget` decides when.
#pragma once

#include "tuning/drift.hpp"
#include "tuning/race.hpp"

#include <optional>

namespace apollo::runtime {

/// A shorter run is much slower after a switch, which finds cold caches and
/// sleeping threads.
inline constexpr double shortest_run_that_warms_itself = 200e-6;

class Trials {
public:
  static constexpr Race::Rules rules{0.97, 2};

  struct Trial {
    std::size_t alternative;
    double expected_ratio;
    /// Nearby sizes say that it wins, so one win is enough.
    bool is_predicted_winner;
    /// It has never run, so its first run loads code or starts threads.
    bool is_first;
  };

  /// Times are on the scale of spent().
  struct Log {
    double tried_at = 0;
    double ruled_out_until = 0;
    unsigned retries = 0;
  };

  Trials(std::size_t alternatives, std::size_t leader)
      : results(alternatives, leader, rules), logs(alternatives) {}

  const Race &race() const { return results; }
  std::size_t leader() const { return results.leader(); }
  const Log &log(std::size_t alternative) const { return logs[alternative]; }
  /// The leader's.
  const Samples &costs() const { return leader_costs; }
  /// The cost of all runs so far.
  double spent() const { return total; }

  /// Whether the leader's cost is known well enough to compare with.
  bool is_ready_for_trial() const;
  void begin(const Trial &next);
  std::size_t next() const { return trial ? trial->alternative : leader(); }

  /// True if the race has new results.
  bool record(std::size_t alternative, double cost);
  /// For the leader's unmeasured runs.
  void add_spent(double cost) { total += cost; }

  /// Starts from a ratio that a model or a history gives.
  void assume(std::size_t alternative, double ratio, unsigned defeats) {
    results.assume(alternative, ratio, defeats);
  }
  /// Takes a ratio from another rank. If it is a win, one more takes the lead.
  void merge(std::size_t alternative, double ratio, unsigned defeats);
  /// Other trials imply this ratio. If its own was far worse, it may have met a
  /// busy machine, and gets another trial at once.
  void retry_if_unlucky(std::size_t alternative, double implied_ratio);
  /// What was measured may no longer hold. The leader is measured anew.
  void invalidate();
  /// It cannot win as things are. It gets no trial until the cost spent has
  /// doubled, and one that has begun ends.
  void rule_out(std::size_t alternative);
  /// If it leads, `successor` takes over.
  void withdraw(std::size_t alternative, std::size_t successor);

private:
  bool record_leader(double cost);
  bool record_trial(Trial current, double cost);
  void end_trial_of(std::size_t alternative);

  Race results;
  std::vector<Log> logs;
  Samples leader_costs;
  /// It is given medians, which need no confirmation.
  DriftDetector drift{1};
  unsigned runs_since_trial = 0;
  std::optional<Trial> trial;
  std::optional<double> first_run;
  double total = 0;
};

} // namespace apollo::runtime
