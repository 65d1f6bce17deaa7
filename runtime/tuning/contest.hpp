// How the alternatives stand at one problem size.
//
// The leader runs. Another gets a trial of one or two runs, and is compared
// with the leader's runs just before, so a machine that changes speed favours
// neither. Knows nothing of when a trial is worth its cost.
#pragma once

#include "tuning/samples.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace apollo::runtime {

class Contest {
public:
  /// A challenger below this share of the leader's cost has won its trial.
  static constexpr double winning_handicap = 0.97;
  static constexpr double far_worse = 4;

  struct Standing {
    Samples handicaps;    ///< Its cost over the leader's, in each trial.
    unsigned defeats = 0; ///< In a row.
    bool has_just_won = false;
    /// Timings have drifted since its last trial.
    bool is_stale = false;
    bool is_withdrawn = false;
    unsigned excuses = 0;
    double tried_at = 0;        ///< On the scale of spent().
    double ruled_out_until = 0; ///< On the same.
  };

  struct Trial {
    std::size_t alternative;
    double expected_handicap;
    /// Other evidence says that it wins, so one win is enough.
    bool is_backed;
    /// It has never run, so its first run loads code or starts threads.
    bool is_debut;
  };

  Contest(std::size_t alternatives, std::size_t leader)
      : standings(alternatives), leading(leader) {}

  std::size_t leader() const { return leading; }
  const Standing &standing(std::size_t alternative) const {
    return standings[alternative];
  }
  /// The leader's.
  const Samples &costs() const { return leader_costs; }
  /// The cost of all runs so far.
  double spent() const { return total; }

  /// Whether the leader's cost is known well enough to compare with.
  bool is_ready_for_trial() const;
  void begin(const Trial &next);
  bool is_in_trial() const { return trial.has_value(); }
  std::size_t next() const { return trial ? trial->alternative : leading; }

  /// True if the standings have changed.
  bool record(std::size_t alternative, double cost);
  /// For the leader's unmeasured runs.
  void add_spent(double cost) { total += cost; }

  /// Takes a handicap from elsewhere as if trials had shown it.
  void assume(std::size_t alternative, double handicap, unsigned defeats);
  /// The same in mid-run, in place of what was assumed before. If that says it
  /// beats the leader, one win here makes it so.
  void hear(std::size_t alternative, double handicap, unsigned defeats);
  /// Other trials imply this handicap. If its own was far worse, it may have
  /// met a busy machine, and gets another at once.
  void excuse(std::size_t alternative, double implied_handicap);
  /// What was measured may no longer hold. The leader is measured anew.
  void doubt();
  /// It cannot win as things are. It gets no trial until the cost spent has
  /// doubled, and one that has begun ends.
  void rule_out(std::size_t alternative);
  /// If it leads, `successor` takes over.
  void withdraw(std::size_t alternative, std::size_t successor);

private:
  bool record_leader(double cost);
  bool record_challenger(double cost);
  void promote(std::size_t alternative, double handicap);
  void mark_stale(double leader_slowdown);

  std::vector<Standing> standings;
  std::size_t leading;
  Samples leader_costs;
  unsigned runs_since_trial = 0;
  /// The leader's cost when the standings were last known to hold.
  std::optional<double> anchor;
  std::optional<Trial> trial;
  std::optional<double> first_run;
  double total = 0;
};

/// A shorter run is much slower after a switch, which finds cold caches and
/// sleeping threads.
inline constexpr double shortest_run_that_warms_itself = 200e-6;

} // namespace apollo::runtime
