// The alternatives among which a plan chooses.
#pragma once

#include "mpi/tuning/subject.hpp"

#include <mpi.h>

#include <cstdint>
#include <vector>

namespace apollo::mpi::detail::collectives {

enum class Method : std::uint8_t {
  library,
  linear,
  binary,
  binomial,
  chain,
  reduce_bcast,
  recursive_doubling,
  ring,
  bruck,
  neighbour_exchange,
  batched,
  shifted_pairs,
  xor_pairs
};

struct Algorithm {
  Method method;
  /// The KiB of a tree's segment, or the partners in a batch. Zero is all.
  int portion = 0;
  /// With these ranks and sizes it does just what another does. It is there so
  /// that a name can be forced whatever they are.
  bool is_redundant = false;
};

Alternative describe(const Algorithm &algorithm);

/// Those of a reduce or a broadcast of so many bytes.
std::vector<Algorithm> tree_algorithms(int ranks, MPI_Count bytes);

} // namespace apollo::mpi::detail::collectives
