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

Tree make_split(TreeNode question, const Tree &yes, const Tree &no);

TreeNode ask_at_most(std::string feature, double threshold,
                     bool missing_is_yes = false);
TreeNode ask_equals(std::string feature, std::string text,
                    bool missing_is_yes = false);

/// Is the launch in a class below this one?
TreeNode ask_size_below(unsigned size_class);

/// A short number from `low` up to, but not including, `high`, near the middle.
double threshold_between(double low, double high);

} // namespace apollo::tune
