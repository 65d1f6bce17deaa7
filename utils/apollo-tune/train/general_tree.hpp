// The tree for kernels that have none of their own.
#pragma once

#include "train/growth.hpp"

#include <optional>
#include <string>

namespace apollo::tune {

class GeneralTreeFitter {
public:
  explicit GeneralTreeFitter(const Dataset &dataset);

  /// From all kernels but the one with the id `left_out`. It is pruned as hard
  /// as serves kernels that it has not seen. Empty if none is left to learn
  /// from.
  std::optional<Tree> fit(const std::string &left_out = {}) const;

private:
  std::size_t choose_pruning(const std::vector<std::size_t> &members) const;
  double loss_of(Tree tree, const std::vector<std::size_t> &members) const;

  const SampleTable *table;
  Examples examples;
  std::vector<Input> inputs;
};

} // namespace apollo::tune
