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

class GrownTree {
public:
  /// `members` are indices into Examples::items, and not none.
  GrownTree(const Examples &examples, const std::vector<Input> &inputs,
            bool uses_instructions, const std::vector<std::size_t> &members);

  Tree pruned(const Penalties &penalties) const;

private:
  struct Node {
    Tree leaf;
    double loss = 0;
    const Input *input = nullptr; ///< Null if it has no children.
    double threshold = 0;
    std::size_t yes = 0;
    std::size_t no = 0;
  };
  std::size_t grow(const std::vector<std::size_t> &members, int depth);
  std::pair<Tree, double> prune(const Node &node,
                                const Penalties &penalties) const;

  const Examples *examples;
  std::vector<const Input *> inputs;
  double weight = 0;
  std::vector<Node> nodes;
};

} // namespace apollo::tune
