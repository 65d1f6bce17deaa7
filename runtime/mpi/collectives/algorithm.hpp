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
  halving_doubling,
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
  /// Its expected cost over a binomial tree's, but at least one.
  double guess = 1;
};

/// With more, `linear` could flood a rank with messages, and must be forced.
inline constexpr int most_ranks_for_linear = 256;

Alternative describe(const Algorithm &algorithm, int ranks);

/// The guess for an algorithm that sends so many messages one after another,
/// each with `piece` of the problem's `bytes`.
double guess_for_series(int messages, MPI_Count piece, MPI_Count bytes,
                        int ranks);

/// Those of a reduce or a broadcast of so many bytes.
std::vector<Algorithm> tree_algorithms(int ranks, MPI_Count bytes);

} // namespace apollo::mpi::detail::collectives
