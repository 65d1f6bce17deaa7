// The implementations that the manual lists.
#pragma once

#include "mpi/collectives/layouts.hpp"

namespace apollo::test {

inline const Names allreduces{"library",          "linear",
                              "reduce_bcast",     "recursive_doubling",
                              "halving_doubling", "ring"};
inline const Names trees{"library", "linear", "binary", "binomial", "chain"};
inline const Names segmented_trees{"library", "linear_8k", "binary_8k",
                                   "binomial_8k", "chain_8k"};
inline const Names longer_segments{
    "linear_64k",  "binary_64k",  "binomial_64k",  "chain_64k",
    "linear_512k", "binary_512k", "binomial_512k", "chain_512k"};
inline const Names allgathers{
    "library", "linear", "recursive_doubling", "bruck", "neighbour_exchange",
    "ring"};
inline const Names alltoalls{"library",   "linear",    "shifted_pairs",
                             "xor_pairs", "batched_2", "batched_8",
                             "batched_32"};

/// For where a plan leaves the library's out.
inline Names own(const Names &names) {
  return {names.begin() + (names.front() == "library" ? 1 : 0), names.end()};
}

} // namespace apollo::test
