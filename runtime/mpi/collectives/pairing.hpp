// Fits any number of ranks to an algorithm that needs a power of two, or an
// even number. The first ranks form pairs, in which one acts for both.
#pragma once

#include <cmath>

namespace apollo::mpi::detail::collectives {

class Pairing {
public:
  static Pairing to_power_of_two(int ranks) {
    return {ranks, 1 << std::ilogb(ranks)};
  }
  /// One rank stays one.
  static Pairing to_even(int ranks) {
    return {ranks, ranks == 1 ? 1 : ranks - (ranks % 2)};
  }

  int groups() const { return group_count; }
  int group_of(int rank) const {
    return rank < 2 * pairs ? rank / 2 : rank - pairs;
  }
  /// The first rank of a group. One past the last group, the number of ranks.
  int leader_of(int group) const {
    return group < pairs ? 2 * group : group + pairs;
  }
  bool follows(int rank) const { return rank < 2 * pairs && rank % 2 == 1; }
  bool has_follower(int rank) const { return follows(rank + 1); }

private:
  Pairing(int ranks, int groups) : group_count(groups), pairs(ranks - groups) {}

  int group_count;
  int pairs;
};

} // namespace apollo::mpi::detail::collectives
