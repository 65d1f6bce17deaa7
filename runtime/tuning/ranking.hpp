#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace apollo::runtime {

/// Alternatives, by their numbers.
using Batch = std::vector<std::size_t>;

/// The `most` cheapest, in order. Ties go to the lower number, so the same
/// costs always give the same order.
template <class Cost>
Batch cheapest_first(Batch batch, Cost cost, std::size_t most = SIZE_MAX) {
  std::vector<std::pair<double, std::size_t>> costs;
  costs.reserve(batch.size());
  for (const std::size_t alternative : batch)
    costs.emplace_back(cost(alternative), alternative);
  std::sort(costs.begin(), costs.end());
  batch.resize(std::min(batch.size(), most));
  for (std::size_t i = 0; i < batch.size(); ++i)
    batch[i] = costs[i].second;
  return batch;
}

/// The numbers below `count` that are wanted.
template <class IsWanted> Batch all_where(std::size_t count, IsWanted wanted) {
  Batch batch;
  for (std::size_t i = 0; i < count; ++i)
    if (wanted(i))
      batch.push_back(i);
  return batch;
}

} // namespace apollo::runtime
