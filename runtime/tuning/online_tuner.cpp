#include "tuning/online_tuner.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_leaves = 8;
constexpr unsigned single_steps_after_split = 4096;

} // namespace

OnlineTuner::OnlineTuner(SizeTuner first, std::size_t alternatives) {
  leaves.push_back(
      {std::move(first), std::vector<SplitFinder>(alternatives), {}});
}

std::size_t OnlineTuner::leaf_for(const FeatureViews &features) const {
  for (std::size_t leaf = 0;;) {
    const auto &branches = leaves[leaf].branches;
    const auto taken =
        std::find_if(branches.begin(), branches.end(), [&](const auto &branch) {
          return branch.first.holds(features);
        });
    if (taken == branches.end())
      return leaf;
    leaf = taken->second;
  }
}

Step OnlineTuner::next(std::size_t leaf, std::uint64_t size,
                       double longest_granted) {
  if (has_splits()) {
    const auto leader = leaves[leaf].tuner.leader(size);
    single_steps -= single_steps > 0 ? 1 : 0;
    if (single_steps > 0 ||
        std::any_of(leaves.begin(), leaves.end(), [&](const Leaf &other) {
          const auto rival = other.tuner.leader(size);
          return rival && rival != leader;
        }))
      longest_granted = std::min(longest_granted, shortest_run_by_features);
  }
  return leaves[leaf].tuner.next(size, longest_granted);
}

void OnlineTuner::record(std::size_t leaf, std::uint64_t size,
                         std::size_t alternative, double seconds,
                         const FeatureViews &features) {
  leaves[leaf].tuner.record(size, alternative, seconds);
  if (features.empty() || seconds < shortest_run_by_features ||
      leaves.size() == most_leaves)
    return;
  if (const auto split = leaves[leaf].by_alternative[alternative].add(
          detail::size_class(size), seconds / static_cast<double>(size),
          features))
    add_leaf(leaf, *split);
}

void OnlineTuner::add_leaf(std::size_t leaf, const Split &split) {
  Leaf &parent = leaves[leaf];
  single_steps = single_steps_after_split;
  parent.tuner.invalidate();
  parent.by_alternative.assign(parent.by_alternative.size(), {});
  parent.branches.emplace_back(split, leaves.size());
  leaves.push_back({parent.tuner, parent.by_alternative, {}});
}

void OnlineTuner::withdraw(std::size_t alternative,
                           std::optional<std::uint64_t> size) {
  for (Leaf &leaf : leaves)
    leaf.tuner.withdraw(alternative, size);
}

FindingsByClass OnlineTuner::findings() const {
  FindingsByClass result;
  for (const Leaf &leaf : leaves)
    result.merge(leaf.tuner.findings());
  return result;
}

} // namespace apollo::runtime
