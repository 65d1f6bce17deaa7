// The one way in which a reduction groups the operands of the ranks, where
// another would give other bits. For six ranks it is
//
//   ((0 + 1) + (2 + 3)) + (4 + 5)
//
// This is what recursive doubling and binomial trees do anyway. A *term* is a
// range of ranks that has a pair of brackets to itself, or a single rank.
#pragma once

#include "mpi/collectives/pairing.hpp"

#include <cstdint>
#include <utility>

namespace apollo::mpi::detail::collectives {

/// What an algorithm has to keep to.
enum class Order : std::uint8_t {
  any,
  grouped, ///< The grouping. Two operands may swap.
  by_rank  ///< The grouping, with the lower ranks on the left.
};

struct RankRange {
  int begin;
  int end;

  bool holds(int rank) const { return begin <= rank && rank < end; }
};

class Grouping {
public:
  explicit Grouping(int ranks)
      : pairing(Pairing::to_power_of_two(ranks)), whole{0, ranks} {}

  /// The two operands of a term of several ranks, the one with `rank` first.
  std::pair<RankRange, RankRange> split(RankRange term, int rank) const {
    const int first = pairing.group_of(term.begin);
    const int last = pairing.group_of(term.end - 1);
    const int middle = first == last
                           ? term.begin + 1
                           : pairing.leader_of((first + last + 1) / 2);
    const RankRange left{term.begin, middle};
    const RankRange right{middle, term.end};
    return rank < middle ? std::pair(left, right) : std::pair(right, left);
  }

  /// The longest term that the range begins with.
  RankRange first_term(RankRange range) const {
    RankRange term = whole;
    while (term.begin != range.begin || term.end > range.end)
      term = split(term, range.begin).first;
    return term;
  }
  bool is_term(RankRange range) const {
    return first_term(range).end == range.end;
  }

private:
  Pairing pairing;
  RankRange whole;
};

} // namespace apollo::mpi::detail::collectives
