#include "train/trees.hpp"

#include "train/features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apollo::tune {
namespace {

using runtime::round_to_digits;

std::uint32_t append_subtree(Tree &tree, const Tree &subtree) {
  const auto root = static_cast<std::uint32_t>(tree.nodes.size());
  for (TreeNode node : subtree.nodes) {
    if (node.kind != TreeNode::Kind::leaf) {
      node.yes += root;
      node.no += root;
    }
    tree.nodes.push_back(std::move(node));
  }
  return root;
}

} // namespace

Tree make_leaf(std::vector<runtime::RankedVariant> ranking) {
  const double first = ranking.front().cost;
  double previous = 1;
  for (runtime::RankedVariant &entry : ranking)
    previous = entry.cost =
        std::max(previous, round_to_digits(entry.cost / first, 4));
  TreeNode leaf;
  leaf.ranking = std::move(ranking);
  return {{std::move(leaf)}};
}

Tree make_tree(TreeNode split, const Tree &yes, const Tree &no) {
  Tree tree{{std::move(split)}};
  const std::uint32_t yes_root = append_subtree(tree, yes);
  const std::uint32_t no_root = append_subtree(tree, no);
  tree.nodes.front().yes = yes_root;
  tree.nodes.front().no = no_root;
  return tree;
}

TreeNode split_at_most(std::string feature, double threshold,
                       bool missing_is_yes) {
  TreeNode node;
  node.kind = TreeNode::Kind::at_most;
  node.feature = std::move(feature);
  node.threshold = threshold;
  node.missing_is_yes = missing_is_yes;
  return node;
}

TreeNode split_equals(std::string feature, std::string text,
                      bool missing_is_yes) {
  TreeNode node;
  node.kind = TreeNode::Kind::equals;
  node.feature = std::move(feature);
  node.text = std::move(text);
  node.missing_is_yes = missing_is_yes;
  return node;
}

TreeNode split_below_class(unsigned size_class) {
  // No size has class 1.
  return split_at_most(
      "num_indices",
      static_cast<double>(smallest_in_class(std::max(size_class, 2U)) - 1));
}

double threshold_between(double low, double high) {
  const double middle = (low / 2) + (high / 2);
  for (int digits = 1; digits < 17; ++digits) {
    const double rounded = round_to_digits(middle, digits);
    if (std::abs(rounded - middle) <= (high / 8) - (low / 8) && rounded < high)
      return std::max(rounded, low);
  }
  return low;
}

} // namespace apollo::tune
