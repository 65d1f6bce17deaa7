// Combines a rank's operand with those that it receives.
//
// MPI's operations overwrite their right operand, so a value moves whenever a
// higher rank's joins it. It moves between two places, and starts in the one
// that makes it end in the result, which saves a copy.
#pragma once

#include "mpi/collectives/grouping.hpp"
#include "mpi/collectives/program.hpp"

#include <array>
#include <optional>

namespace apollo::mpi::detail::collectives {

class Fold {
public:
  /// `own` is only read, unless it is `result`. take() is to be called for each
  /// of the `peers`.
  Fold(Program &program, const Block &own, const Block &result,
       const Block &spare, Order order, int rank,
       const std::vector<int> &peers);

  /// In rank order, the peer's operand must adjoin all that has been taken.
  /// Waits for every message of the program.
  void take(int peer);
  const Block &value() const { return place ? places[*place] : own; }
  void store_result() { program.copy(value(), places[0]); }

private:
  Program &program;
  Block own;
  std::array<Block, 2> places;
  std::optional<int> place;
  Order order;
  int rank;
  int moves_left = 1;
};

} // namespace apollo::mpi::detail::collectives
