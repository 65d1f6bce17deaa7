// Learns by size, and by those of the application's features that prove to
// matter: a tree of splits grows, with a SizeTuner at each leaf. Not
// thread-safe.
#pragma once

#include "tuning/feature_splits.hpp"
#include "tuning/size_tuner.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace apollo::runtime {

/// Reading features would cost a shorter run more than they can save.
inline constexpr double shortest_run_by_features = 2e-6;

class OnlineTuner {
public:
  OnlineTuner(SizeTuner first, std::size_t alternatives);

  bool has_splits() const { return leaves.size() > 1; }
  std::size_t leaf_for(const FeatureViews &features) const;
  SizeTuner &sizes(std::size_t leaf) { return leaves[leaf].tuner; }

  /// Where the leaves disagree, or have just split, it grants one run at a
  /// time.
  Step next(std::size_t leaf, std::uint64_t size, double longest_granted);
  void record(std::size_t leaf, std::uint64_t size, std::size_t alternative,
              double seconds, const FeatureViews &features);

  void withdraw(std::size_t alternative,
                std::optional<std::uint64_t> size = {});

  /// For each size class, that of the first leaf that has met it.
  FindingsByClass findings() const;

private:
  struct Leaf {
    SizeTuner tuner;
    std::vector<SplitFinder> by_alternative;
    /// The first split that holds leads on to its leaf.
    std::vector<std::pair<Split, std::size_t>> branches;
  };

  void add_leaf(std::size_t leaf, const Split &split);

  std::vector<Leaf> leaves;
  /// After a split, each leaf must see all of its own runs for a while.
  unsigned single_steps = 0;
};

} // namespace apollo::runtime
