// What the readers and writers of models share.
#pragma once

#include "store/model.hpp"

#include <string>
#include <vector>

namespace apollo::runtime {

// Each of these says which rule is broken, or nothing.

/// Of a node with `depth` splits above it, and `index` nodes before it.
std::string node_error(const TreeNode &node, std::size_t depth,
                       std::size_t index);
std::string features_error(const Tree &tree);

/// The model as its files hold it: all text storable, and only the nodes that
/// a root leads to, parents first. Throws if a rule is broken.
Model stored_model(const Model &model, const std::string &file);

/// The features that the nodes of a tree test, each once.
struct TreeFeatures {
  explicit TreeFeatures(const Tree &tree);

  std::vector<std::string> names;
  std::vector<std::size_t> by_node; ///< Indices into `names`.
};

} // namespace apollo::runtime
