#pragma once

#include "store/model.hpp"

namespace apollo::runtime {

inline TreeNode leaf_of(std::vector<RankedVariant> ranking) {
  TreeNode node;
  node.ranking = std::move(ranking);
  return node;
}

/// Small sizes are `seq`. Large ones are `omp` for sedov, and else `offload`.
inline Model small_model() {
  using Kind = TreeNode::Kind;
  const Tree tree{{{Kind::at_most, "num_indices", 1023, "", false, 1, 2, {}},
                   leaf_of({{"seq", 1}, {"omp", 3.5}}),
                   {Kind::equals, "text.name", 0, "sedov", true, 3, 4, {}},
                   leaf_of({{"omp", 1}}),
                   leaf_of({{"offload", 1}})}};
  return {"m", {{"k", "b", "a.cpp:3", "f", tree}}, std::nullopt};
}

} // namespace apollo::runtime
