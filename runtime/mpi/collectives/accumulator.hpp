// Combines a rank's operand with those that it receives.
//
// MPI's operations overwrite their right operand, so a value moves whenever a
// higher rank's joins it. It moves between two places, and starts in the one
// that makes it end in the result, which saves a copy.
#pragma once

#include "mpi/collectives/grouping.hpp"
#include "mpi/collectives/schedule.hpp"

#include <array>
#include <optional>

namespace apollo::mpi::detail::collectives {

/// The elements that a rank reduces.
struct Operands {
  Block own; ///< Only read, unless it is `result`.
  Block result;
  Order order;

  Operands part(MPI_Aint first, int count) const {
    return {own.part(first, count), result.part(first, count), order};
  }
};

class Accumulator {
public:
  /// `spare` is at least as long as the operands. add() is to be called for
  /// each of the `peers`.
  Accumulator(Schedule &schedule, const Operands &operands, const Block &spare,
              const std::vector<int> &peers);

  /// In rank order, the peer's operand must adjoin all that has been added.
  /// Waits for every message of the schedule.
  void add(int peer);
  const Block &value() const { return place ? places[*place] : own; }
  void store_result() { schedule.copy(value(), places[0]); }

private:
  Schedule &schedule;
  Block own;
  std::array<Block, 2> places;
  std::optional<int> place;
  Order order;
  int moves_left = 1;
};

} // namespace apollo::mpi::detail::collectives
