#include "mpi/collectives/algorithm.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace apollo::mpi::detail::collectives {

Alternative describe(const Algorithm &algorithm, int ranks) {
  static constexpr std::array names{"library",
                                    "linear",
                                    "binary",
                                    "binomial",
                                    "chain",
                                    "reduce_bcast",
                                    "recursive_doubling",
                                    "halving_doubling",
                                    "ring",
                                    "bruck",
                                    "neighbour_exchange",
                                    "batched",
                                    "shifted_pairs",
                                    "xor_pairs"};
  static_assert(names.size() == static_cast<int>(Method::xor_pairs) + 1);
  // High enough for the search to spend no calls on it.
  constexpr double redundant_guess = 100;

  const std::string method = names[static_cast<int>(algorithm.method)];
  const std::string portion = std::to_string(algorithm.portion);
  Alternative alternative{method, {method, portion}, algorithm.guess};
  if (algorithm.portion != 0)
    alternative.name +=
        "_" + portion + (algorithm.method == Method::batched ? "" : "k");
  if (algorithm.is_redundant)
    alternative.guess *= redundant_guess;
  if (algorithm.method == Method::linear && ranks > most_ranks_for_linear)
    alternative.guess = HUGE_VAL;
  return alternative;
}

double guess_for_series(int messages, MPI_Count piece, MPI_Count bytes,
                        int ranks) {
  // About what a network carries in the time that it takes to start a message.
  constexpr double latency_bytes = 8192;
  const double depth = std::ceil(std::log2(std::max(ranks, 2)));
  return std::max(1.0,
                  messages * (latency_bytes + static_cast<double>(piece)) /
                      (depth * (latency_bytes + static_cast<double>(bytes))));
}

std::vector<Algorithm> tree_algorithms(int ranks, MPI_Count bytes) {
  std::vector<Algorithm> algorithms;
  for (const Method tree :
       {Method::binomial, Method::linear, Method::binary, Method::chain})
    for (const int kib : {0, 8, 64, 512}) {
      const MPI_Count segment = MPI_Count{kib} * 1024;
      const bool is_cut = kib != 0 && bytes > segment;
      Algorithm algorithm{tree, kib,
                          (ranks <= 2 && tree != Method::binomial) ||
                              (kib != 0 && !is_cut)};
      // Along a chain, the later segments overlap the first.
      const MPI_Count piece = tree == Method::chain && is_cut ? segment : bytes;
      if (tree == Method::linear || tree == Method::chain)
        algorithm.guess = guess_for_series(ranks - 1, piece, bytes, ranks);
      algorithms.push_back(algorithm);
    }
  return algorithms;
}

} // namespace apollo::mpi::detail::collectives
