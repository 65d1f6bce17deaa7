#include "mpi/collectives/algorithm.hpp"

#include <cmath>

namespace apollo::mpi::detail::collectives {

Alternative describe(const Algorithm &algorithm, int ranks) {
  // High enough for the search to spend no calls on it.
  constexpr double redundancy_penalty = 100;

  const std::string &method = algorithm.method;
  const std::string granularity = std::to_string(algorithm.granularity);
  std::string name = method;
  if (algorithm.granularity != 0)
    name += "_" + granularity + (method == "batched" ? "" : "k");
  double cost = algorithm.cost;
  if (algorithm.is_redundant)
    cost *= redundancy_penalty;
  if (method == "linear" && ranks > max_ranks_for_linear)
    cost = HUGE_VAL;
  return {name, {method, granularity}, cost};
}

double cost_of_series(int messages, MPI_Count piece, MPI_Count bytes,
                      int ranks) {
  // About what a network carries in the time that it takes to start a message.
  constexpr double latency_bytes = 8192;
  const double depth = std::ceil(std::log2(std::max(ranks, 2)));
  return std::max(1.0,
                  messages * (latency_bytes + static_cast<double>(piece)) /
                      (depth * (latency_bytes + static_cast<double>(bytes))));
}

} // namespace apollo::mpi::detail::collectives
