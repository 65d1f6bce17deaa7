// The one way in which a reduction groups the operands of the ranks, where
// another would give other bits. For six ranks it is
//
//   ((0 + 1) + (2 + 3)) + (4 + 5)
//
// This is what recursive doubling and binomial trees do anyway. A *term* is a
// run of ranks that has a pair of brackets to itself, or a single rank.
#pragma once

#include "mpi/collectives/pairing.hpp"

#include <cstdint>
#include <vector>

namespace apollo::mpi::detail::collectives {

/// What an algorithm has to keep to.
enum class Order : std::uint8_t {
  any,
  grouped, ///< The grouping. Two operands may swap.
  by_rank  ///< The grouping, with the lower ranks on the left.
};

struct RankRun {
  int begin;
  int end;

  bool holds(int rank) const { return begin <= rank && rank < end; }
};

class Grouping {
public:
  explicit Grouping(int ranks)
      : pairing(Pairing::to_power_of_two(ranks)), whole{0, ranks} {}

  /// Where the right operand begins, in a term of several ranks.
  int middle_of(RankRun term) const;
  bool is_term(RankRun run) const;
  /// The fewest terms that make up the run, from left to right.
  std::vector<RankRun> terms_of(RankRun run) const;

private:
  void add_terms(RankRun run, RankRun term, std::vector<RankRun> &terms) const;

  Pairing pairing;
  RankRun whole;
};

} // namespace apollo::mpi::detail::collectives
