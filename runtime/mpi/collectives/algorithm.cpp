#include "mpi/collectives/algorithm.hpp"

#include <array>

namespace apollo::mpi::detail::collectives {

Alternative describe(const Algorithm &algorithm) {
  static constexpr std::array names{"library",
                                    "linear",
                                    "binary",
                                    "binomial",
                                    "chain",
                                    "reduce_bcast",
                                    "recursive_doubling",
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
  Alternative alternative{method, {method, portion}};
  if (algorithm.portion != 0)
    alternative.name +=
        "_" + portion + (algorithm.method == Method::batched ? "" : "k");
  if (algorithm.is_redundant)
    alternative.guess = redundant_guess;
  return alternative;
}

std::vector<Algorithm> tree_algorithms(int ranks, MPI_Count bytes) {
  std::vector<Algorithm> algorithms;
  for (const Method tree :
       {Method::binomial, Method::linear, Method::binary, Method::chain})
    for (const int kib : {0, 8, 64, 512})
      algorithms.push_back({tree, kib,
                            (ranks <= 2 && tree != Method::binomial) ||
                                (kib != 0 && bytes <= MPI_Count{kib} * 1024)});
  return algorithms;
}

} // namespace apollo::mpi::detail::collectives
