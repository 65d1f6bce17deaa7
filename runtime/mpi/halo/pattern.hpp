// Which cells go to which rank.
//
// An exchange is a set of shifts, one for each direction. All ranks have the
// same shifts in the same order, and a message is known by its shift and not by
// its peer, so it does not matter if two neighbours are one rank. Edges and
// corners go straight to their owners, so that no shift waits for another.
#pragma once

#include "mpi/halo/shape.hpp"

#include <apollo/detail/blocks.hpp>

#include <cstdint>
#include <vector>

namespace apollo::mpi::detail {

using apollo::detail::StridedBlock;

/// Cells that leave one side of a block, and the halo of the same shape that
/// arrives on the other.
struct BlockPair {
  StridedBlock out;
  StridedBlock in;
};

struct Shift {
  int to;   ///< MPI_PROC_NULL at an open boundary.
  int from; ///< Likewise.
  int size; ///< In bytes.
  /// Every ring of ranks has some that send first and some that receive first.
  bool sends_first;

  bool sends() const { return to != MPI_PROC_NULL; }
  bool receives() const { return from != MPI_PROC_NULL; }
};

struct HaloPattern {
  HaloPattern(MPI_Comm comm, const CheckedShape &shape);

  /// The shift that goes the other way. It has the same size.
  std::size_t opposite(std::size_t shift) const {
    return shifts.size() - 1 - shift;
  }

  /// Collective. Replaces each shift's value by that of the rank it goes to, or
  /// comes from.
  void ask_targets(std::vector<MPI_Aint> &values) const;
  void ask_sources(std::vector<MPI_Aint> &values) const;

  MPI_Comm comm;
  /// Between ranks. The index is the tag of its messages.
  std::vector<Shift> shifts;
  std::vector<BlockPair> blocks; ///< By shift.
  /// Around periodic axes of one rank. These are copies and need no MPI.
  std::vector<BlockPair> wraps;
};

} // namespace apollo::mpi::detail
