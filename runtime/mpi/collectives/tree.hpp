// Reducing and broadcasting along a tree, a segment at a time. The count and
// the size of the type must be the same on all ranks.
#pragma once

#include "mpi/collectives/accumulator.hpp"
#include "mpi/collectives/algorithm.hpp"

namespace apollo::mpi::detail::collectives {

enum class TreeShape : std::uint8_t { binomial, linear, binary, chain };

struct Tree {
  TreeShape shape;
  int segment_kib; ///< Zero for no segments.
  int root;
  /// Unless any will do, every subtree is a range of ranks, wherever the root
  /// is.
  Order order;
};

/// Only the root uses `result`.
void tree_reduce(Schedule &schedule, const Tree &tree, const Block &own,
                 const Block &result);
void tree_bcast(Schedule &schedule, const Tree &tree, const Block &data);

/// Those of a reduce or a broadcast of so many bytes.
std::vector<Algorithm> tree_algorithms(
    int ranks, MPI_Count bytes,
    const std::function<void(Schedule &, TreeShape, int segment_kib)> &build);

} // namespace apollo::mpi::detail::collectives
