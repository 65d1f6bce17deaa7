// What is known about the alternatives of one problem, and how that is taken
// from a history and put into one.
#pragma once

#include "mpi/tuning/subject.hpp"
#include "tuning/history.hpp"
#include "tuning/rounds.hpp"

namespace apollo::mpi::detail {

struct Findings {
  struct Entry {
    /// Its cost over the winner's. Infinite if it cannot be provided.
    double ratio;
    /// Otherwise the ratio is a guess.
    bool is_measured;
  };

  /// The others that were measured to cost less than this over the winner.
  runtime::Batch rivals_below(double ratio) const;

  std::size_t winner = 0;
  double cost = 1; ///< The winner's.
  std::vector<Entry> entries;
  /// Whether the winner is good enough to do without a search.
  bool is_trusted = false;
};

/// The subject's own guesses.
Findings guess_findings(const Subject &subject);

/// `sizes` are the greatest over the ranks.
runtime::Problem problem_of(const Subject &subject,
                            const std::vector<double> &sizes);

/// Trusts the record of this problem, or one that predicts it from nearby. The
/// nearest record of any other only improves the guesses.
Findings recall_findings(const Subject &subject,
                         const runtime::Problem &problem,
                         const runtime::History &history);

runtime::Record record_of(const Subject &subject, runtime::Problem problem,
                          const Findings &findings);

} // namespace apollo::mpi::detail
