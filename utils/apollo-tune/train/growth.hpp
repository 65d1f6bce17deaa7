// Grows a tree over examples greedily, and prunes it.
#pragma once

#include "train/examples.hpp"
#include "train/features.hpp"
#include "train/trees.hpp"

#include <vector>

namespace apollo::tune {

/// A feature's value in each example.
struct Input {
  std::string name;
  /// NaN if missing. For a text, 0 where it is `text` and else 1.
  std::vector<double> values;
  std::string text;
  bool is_instruction = false;
};

/// `work` first, so that it wins a tie.
std::vector<Input> collect_inputs(const SampleTable &table,
                                  const Examples &examples);

/// What a split must save, as a share of all weight.
struct Penalties {
  double of_launch_feature;
  double of_instruction;
};

/// A split, with the leaf that pruning would put in its place.
struct GrownTree {
  Tree leaf;
  double loss = 0;              ///< Of that leaf.
  const Input *input = nullptr; ///< Null if it has no branches.
  double threshold = 0;
  std::vector<GrownTree> branches;
};

/// `members` are indices into Examples::items, and not none.
GrownTree grow_tree(const Examples &examples, const std::vector<Input> &inputs,
                    bool uses_instructions,
                    const std::vector<std::size_t> &members);

Tree pruned(const GrownTree &tree, const Penalties &penalties);

} // namespace apollo::tune
