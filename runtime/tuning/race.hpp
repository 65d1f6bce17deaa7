// Decides from noisy timings which alternative is the fastest.
//
// One alternative leads. The others are timed right beside it, and only their
// cost over the leader's is kept, because a shared machine changes speed by
// more than most alternatives differ. `Trials` feeds a race one timing at a
// time, and `Rounds` feeds it in batches.
#pragma once

#include "tuning/samples.hpp"

#include <cstddef>
#include <vector>

namespace apollo::runtime {

class Race {
public:
  struct Rules {
    /// A cost ratio below this is a win.
    double winning_ratio;
    /// So many wins in a row take the lead. At zero the leader has no
    /// advantage, and the lowest typical ratio leads.
    unsigned wins_to_lead;
  };

  struct Standing {
    Samples ratios; ///< Its latest costs over the leader's.
    Samples wins;   ///< Those of them since its last defeat.
    unsigned defeats = 0;
    /// The leader's cost has drifted since it was last timed.
    bool is_stale = false;
    bool is_withdrawn = false;

    bool has_just_won() const { return !wins.empty(); }
  };

  Race(std::size_t alternatives, std::size_t leader, Rules rules)
      : rules(rules), standings(alternatives), leading(leader) {}

  std::size_t leader() const { return leading; }
  const Standing &standing(std::size_t alternative) const {
    return standings[alternative];
  }
  /// Its typical cost over the leader's. It must lead or have been timed.
  double ratio(std::size_t alternative) const {
    return alternative == leading ? 1 : standings[alternative].ratios.typical();
  }

  void record(std::size_t alternative, double ratio);
  bool has_earned_lead(std::size_t alternative) const;
  void promote(std::size_t alternative);

  /// Replaces what is known of an alternative, as if timings had shown this.
  void assume(std::size_t alternative, double ratio, unsigned defeats);
  /// Forgets its results when it is next timed.
  void mark_stale(std::size_t alternative) {
    standings[alternative].is_stale = !standings[alternative].ratios.empty();
  }
  /// The leader's cost has changed by this factor. Until they are timed again,
  /// the others are taken to cost what they did.
  void note_drift(double slowdown);
  /// If it leads, `successor` takes over.
  void withdraw(std::size_t alternative, std::size_t successor);

private:
  Rules rules;
  std::vector<Standing> standings;
  std::size_t leading;
};

/// A cost ratio above this is not explained by bad luck.
inline constexpr double far_worse = 4;

} // namespace apollo::runtime
