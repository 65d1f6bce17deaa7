// Reducing and broadcasting along a tree, a segment at a time.
#pragma once

#include "mpi/collectives/algorithm.hpp"
#include "mpi/collectives/fold.hpp"

#include <optional>

namespace apollo::mpi::detail::collectives {

/// One rank's place in a linear, binary, binomial or chain tree.
class Tree {
public:
  /// In rank order, every subtree is a run of ranks, wherever the root is.
  Tree(const Algorithm &algorithm, Order order, int root, int rank, int ranks);

  // The count and the size of the type must be the same on all ranks.
  /// Only the root uses `result`.
  void reduce(Program &program, const Block &own, const Block &result) const;
  void broadcast(Program &program, const Block &data) const;

private:
  int segment_length(const Block &whole) const;
  void send_up(Program &program, const Block &segment, MPI_Aint number,
               int to) const;

  MPI_Count segment_bytes;
  Order order;
  int rank;
  int ranks;
  std::optional<int> parent;
  std::vector<int> children; ///< The nearest first.
};

} // namespace apollo::mpi::detail::collectives
