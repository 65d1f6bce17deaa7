// Which cells go to which rank.
//
// An exchange is a set of shifts, one for each direction. All ranks have the
// same shifts in the same order, and a message is known by its shift and not by
// its peer, so it does not matter if two neighbours are one rank. Edges and
// corners go straight to their owners, so that no shift waits for another.
#pragma once

#include "mpi/halo/shape.hpp"

#include <apollo/detail/blocks.hpp>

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
  int index; ///< In the pattern. It is also the tag of its messages.
  int to;    ///< MPI_PROC_NULL at an open boundary.
  int from;  ///< Likewise.
  int size;  ///< In bytes.
  /// Every ring of ranks has some that send first and some that receive first.
  bool sends_first;

  bool sends() const { return to != MPI_PROC_NULL; }
  bool receives() const { return from != MPI_PROC_NULL; }
};

struct HaloPattern {
  HaloPattern(MPI_Comm comm, const CheckedShape &shape);

  /// The shift that goes the other way. It has the same size.
  int opposite(const Shift &shift) const {
    return static_cast<int>(shifts.size()) - 1 - shift.index;
  }

  MPI_Comm comm;
  std::vector<Shift> shifts;     ///< Between ranks.
  std::vector<BlockPair> blocks; ///< By shift.
  /// Around periodic axes of one rank. These are copies and need no MPI.
  std::vector<BlockPair> wraps;
};

} // namespace apollo::mpi::detail
