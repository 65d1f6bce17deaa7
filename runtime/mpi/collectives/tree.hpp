// Reducing and broadcasting along a tree, a segment at a time.
#pragma once

#include "mpi/collectives/algorithm.hpp"
#include "mpi/collectives/fold.hpp"

#include <optional>

namespace apollo::mpi::detail::collectives {

/// One rank's place in a linear, binary, binomial or chain tree.
class Tree {
public:
  /// Unless any order will do, every subtree is a run of ranks, wherever the
  /// root is.
  Tree(const Algorithm &algorithm, Order order, int root, int rank, int ranks);

  // The count and the size of the type must be the same on all ranks.
  /// Only the root uses `result`.
  void reduce(Program &program, const Block &own, const Block &result) const;
  void broadcast(Program &program, const Block &data) const;

private:
  struct Child {
    int rank;
    RankRun subtree;
  };

  /// The scratch memory for one segment.
  using Slots = std::vector<Block>;

  /// Each combines one segment, and returns what this rank passes on.
  std::vector<Block> fold(Program &program, const Block &own,
                          const Block &result, Slots &slots) const;
  std::vector<Block> regroup(Program &program, const Block &own,
                             Slots &slots) const;
  int segment_length(const Block &whole) const;
  void send_up(Program &program, const Block &segment, MPI_Aint number,
               int to) const;

  /// Whether the subtrees differ from the terms that have to be computed.
  bool regroups;
  MPI_Count segment_bytes;
  Order order;
  int rank;
  int ranks;
  std::optional<int> parent;
  std::vector<Child> children; ///< The nearest first.
};

} // namespace apollo::mpi::detail::collectives
