#include "mpi/collectives/arguments.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace apollo::mpi::detail::collectives {

std::string first_fault(std::initializer_list<std::string> faults) {
  for (const std::string &fault : faults)
    if (!fault.empty())
      return fault;
  return "";
}

std::string type_fault(const std::string &name, MPI_Datatype type) {
  return type == MPI_DATATYPE_NULL ? name + " is MPI_DATATYPE_NULL" : "";
}

std::string count_fault(const std::string &name, int count) {
  return count < 0 ? name + " is " + std::to_string(count) : "";
}

std::string root_fault(int root, int ranks) {
  if (0 <= root && root < ranks)
    return "";
  return "root is " + std::to_string(root) + ", but the last rank is " +
         std::to_string(ranks - 1);
}

std::string counts_fault(const std::string &name, const int *counts,
                         const int *displacements, int ranks) {
  if (counts == nullptr || displacements == nullptr)
    return name + " or its array of displacements is null";
  for (int peer = 0; peer < ranks; ++peer)
    if (counts[peer] < 0)
      return count_fault(name + "[" + std::to_string(peer) + "]", counts[peer]);
  return "";
}

std::string receive_counts_fault(const int *counts, const int *displacements,
                                 int ranks) {
  std::string fault = counts_fault("recvcounts", counts, displacements, ranks);
  if (!fault.empty())
    return fault;
  std::vector<std::pair<std::int64_t, int>> starts;
  for (int peer = 0; peer < ranks; ++peer)
    if (counts[peer] != 0)
      starts.emplace_back(displacements[peer], peer);
  std::sort(starts.begin(), starts.end());
  for (std::size_t i = 1; i < starts.size(); ++i) {
    const auto [start, peer] = starts[i - 1];
    if (start + counts[peer] > starts[i].first)
      return "the blocks from ranks " + std::to_string(peer) + " and " +
             std::to_string(starts[i].second) + " overlap";
  }
  return "";
}

} // namespace apollo::mpi::detail::collectives
