// Trees, built from the leaves up.
#pragma once

#include "store/model.hpp"

#include <string>
#include <vector>

namespace apollo::tune {

using runtime::Tree;
using runtime::TreeNode;

/// Keeps the order. Costs become relative to the first, never fall, and are
/// rounded to be read.
Tree make_leaf(std::vector<runtime::RankedVariant> ranking);

Tree make_tree(TreeNode split, const Tree &yes, const Tree &no);

TreeNode split_at_most(std::string feature, double threshold,
                       bool missing_is_yes = false);
TreeNode split_equals(std::string feature, std::string text,
                      bool missing_is_yes = false);

/// Is the launch in a class below this one?
TreeNode split_below_class(unsigned size_class);

/// A short number from `low` up to, but not including, `high`, near the middle.
double threshold_between(double low, double high);

} // namespace apollo::tune
