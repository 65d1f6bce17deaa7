// Predicts the winner of a problem from the records of other problems.
//
// Record i relates to record j if j accepts i's winner. The reach of i, which
// ADCL calls Dmax, is the distance of the last related record before the first
// unrelated one. The records that reach a problem are its voters.
#pragma once

#include "tuning/record.hpp"

#include <cstddef>
#include <vector>

namespace apollo::runtime {

/// The records of one subject on one machine. Never changes, so threads may
/// share it. The order in which the records are given has no effect.
class History {
public:
  History() = default;
  /// Takes at most one record for each problem.
  explicit History(std::vector<Record> records);

  /// The record of this very problem, or null.
  const Record *find(const Problem &problem) const;
  /// The nearest voter. Null if there is none: then search.
  const Record *predict_from_closest(const Problem &problem) const;
  /// Holds a vote weighted by 1 / (distance + 1), and returns the nearest voter
  /// for the alternative that won it. Null if there is no voter.
  const Record *predict_from_similar(const Problem &problem) const;

  /// Sorted by problem.
  const std::vector<Record> &records() const { return sorted; }
  double reach(std::size_t record) const { return reaches[record]; }

private:
  struct Voter {
    const Record *record;
    double distance;
  };
  std::vector<Voter> voters(const Problem &problem) const;

  std::vector<Record> sorted;
  std::vector<double> reaches;
};

} // namespace apollo::runtime
