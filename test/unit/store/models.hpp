#pragma once

#include "store/model.hpp"

namespace apollo::runtime {

inline Tree leaf_of(std::vector<RankedVariant> ranking) {
  Tree node;
  node.ranking = std::move(ranking);
  return node;
}

/// Small sizes are `seq`. Large ones are `omp` for sedov, and else `offload`.
inline Model small_model() {
  const Tree large{"text.name",
                   0,
                   "sedov",
                   true,
                   {leaf_of({{"omp", 1}}), leaf_of({{"offload", 1}})},
                   {}};
  const Tree tree{"num_indices",
                  1023,
                  std::nullopt,
                  false,
                  {leaf_of({{"seq", 1}, {"omp", 3.5}}), large},
                  {}};
  return {"m", {{"k", "b", "a.cpp:3", "f", tree}}, std::nullopt};
}

} // namespace apollo::runtime
