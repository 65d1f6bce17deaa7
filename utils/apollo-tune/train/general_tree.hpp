// The tree for kernels that have none of their own.
#pragma once

#include "train/examples.hpp"
#include "train/trees.hpp"

#include <optional>
#include <string>

namespace apollo::tune {

/// A feature's value in each example.
struct Input {
  std::string name;
  /// NaN if missing. For a text, 0 where it is `text` and else 1.
  std::vector<double> values;
  std::string text;
  bool is_instruction = false;
};

struct GrownTree;

class GeneralTreeFitter {
public:
  explicit GeneralTreeFitter(const Dataset &dataset);

  /// From all kernels but the one with the id `left_out`. It is pruned as hard
  /// as serves kernels that it has not seen. Empty if none is left to learn
  /// from.
  std::optional<Tree> fit(const std::string &left_out = {}) const;

private:
  // `members` are indices into Examples::items, and not none.
  GrownTree grow(const std::vector<std::size_t> &members,
                 bool uses_instructions, int depth = 0) const;
  std::size_t choose_pruning(const std::vector<std::size_t> &members) const;
  double loss_of(Tree tree, const std::vector<std::size_t> &members) const;

  const SampleTable *table;
  Examples examples;
  std::vector<Input> inputs;
};

} // namespace apollo::tune
