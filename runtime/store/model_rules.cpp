#include "store/model_rules.hpp"

#include "store/sample_table.hpp"

#include <cmath>
#include <map>
#include <set>

namespace apollo::runtime {
namespace {

std::string ranking_error(const std::vector<RankedVariant> &ranking) {
  if (ranking.empty())
    return "a ranking is empty";
  std::set<std::string_view> seen;
  for (const auto &[variant, cost] : ranking) {
    if (!seen.insert(variant).second)
      return excerpt(variant) + " is ranked twice";
    if (!std::isfinite(cost) || cost <= 0)
      return "the cost of " + excerpt(variant) +
             " must be finite and above zero";
  }
  return {};
}

std::string split_error(const TreeNode &node) {
  const std::string &name = node.feature;
  if (name.empty())
    return "a split names no feature";
  if (node.kind == TreeNode::Kind::equals)
    return is_number_feature(name)
               ? excerpt(name) + " is a number, but is compared with text"
               : "";
  if (is_text_column(name))
    return excerpt(name) + " is text, but is compared with a number";
  if (!std::isfinite(node.threshold))
    return "the threshold of " + excerpt(name) + " is not finite";
  return {};
}

class TreeCopier {
public:
  TreeCopier(const Tree &original, const std::string &file, std::string title)
      : original(original), file(file), title(std::move(title)),
        is_visited(original.nodes.size()) {}

  Tree copy() {
    add(0, 0);
    check(features_error(result));
    return std::move(result);
  }

private:
  void check(const std::string &error) const {
    if (!error.empty())
      throw StoreError(file, "in " + title + ", " + error);
  }

  std::uint32_t add(std::uint32_t source, std::size_t depth) {
    if (source >= original.nodes.size())
      check("node " + std::to_string(source) + " does not exist");
    if (is_visited[source])
      check("node " + std::to_string(source) + " is reached twice");
    is_visited[source] = true;

    TreeNode node = original.nodes[source];
    node.feature = storable_text(node.feature);
    node.text = storable_text(node.text);
    for (RankedVariant &ranked : node.ranking)
      ranked.variant = storable_text(ranked.variant);
    const auto index = static_cast<std::uint32_t>(result.nodes.size());
    check(node_error(node, depth, index));

    result.nodes.emplace_back();
    if (node.kind != TreeNode::Kind::leaf) {
      node.yes = add(node.yes, depth + 1);
      node.no = add(node.no, depth + 1);
    }
    result.nodes[index] = std::move(node);
    return index;
  }

  const Tree &original;
  const std::string &file;
  std::string title;
  std::vector<bool> is_visited;
  Tree result;
};

} // namespace

std::string node_error(const TreeNode &node, std::size_t depth,
                       std::size_t index) {
  if (depth > most_tree_depth)
    return "a path has more than " + std::to_string(most_tree_depth) +
           " splits";
  if (index >= most_tree_nodes)
    return "a tree has more than " + std::to_string(most_tree_nodes) + " nodes";
  return node.kind == TreeNode::Kind::leaf ? ranking_error(node.ranking)
                                           : split_error(node);
}

std::string features_error(const Tree &tree) {
  if (TreeFeatures(tree).names.size() <= most_tree_features)
    return {};
  return "a tree tests more than " + std::to_string(most_tree_features) +
         " features";
}

Model stored_model(const Model &model, const std::string &file) {
  Model result;
  result.machine = storable_text(model.machine);
  std::set<std::pair<std::string, std::string>> seen;
  for (const KernelTree &kernel : model.kernels) {
    const std::string title = "the tree of " + excerpt(kernel.kernel);
    result.kernels.push_back(
        {storable_text(kernel.kernel), storable_text(kernel.body_hash),
         storable_text(kernel.location), storable_text(kernel.func),
         TreeCopier(kernel.tree, file, title).copy()});
    const KernelTree &stored = result.kernels.back();
    if (!seen.emplace(stored.kernel, stored.body_hash).second)
      throw StoreError(file, title + " is given twice");
  }
  if (model.general)
    result.general =
        TreeCopier(*model.general, file, "the general tree").copy();
  return result;
}

TreeFeatures::TreeFeatures(const Tree &tree) : by_node(tree.nodes.size()) {
  std::map<std::string_view, std::size_t> indices;
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const TreeNode &node = tree.nodes[index];
    if (node.kind == TreeNode::Kind::leaf)
      continue;
    const auto [entry, is_new] = indices.emplace(node.feature, names.size());
    if (is_new)
      names.push_back(node.feature);
    by_node[index] = entry->second;
  }
}

} // namespace apollo::runtime
