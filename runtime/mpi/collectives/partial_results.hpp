// Keeps to the grouping in an algorithm whose messages do not follow it. What a
// rank has collected stays apart, as the values of several terms, until the
// other operand of each arrives. That is about two for each doubling of ranks.
#pragma once

#include "mpi/collectives/grouping.hpp"
#include "mpi/collectives/schedule.hpp"

#include <map>
#include <optional>

namespace apollo::mpi::detail::collectives {

class PartialResults {
public:
  /// `own` is only read. `slots` is scratch memory for blocks as long as that.
  /// It grows as needed, and can serve again once values() have been sent.
  PartialResults(Schedule &schedule, Blocks &slots, const Block &own,
                 Order order);

  /// Receives the values() of a peer that has collected this range. Waits for
  /// every message of the schedule.
  void add(int peer, RankRange range);
  /// From left to right.
  Blocks values() const;

private:
  struct Term {
    RankRange ranks;
    std::optional<std::size_t> slot; ///< None for the rank's own operand.
  };

  Block value_of(const Term &term) const;
  std::size_t free_slot();
  Term combine(Term left, Term right);
  bool combine_a_pair();

  Schedule &schedule;
  Blocks &slots;
  Block own;
  Order order;
  Grouping grouping;
  std::map<int, Term> terms; ///< By their first rank.
};

} // namespace apollo::mpi::detail::collectives
