#include "store/loaded_model.hpp"

#include "store/files.hpp"
#include "store/json.hpp"
#include "store/model_library.hpp"
#include "store/model_rules.hpp"

#include <cmath>
#include <new>

namespace apollo::runtime {
namespace {

class TreeDecider final : public Decider {
public:
  explicit TreeDecider(Tree stored)
      : tree(std::move(stored)), choices(tree.nodes.size()) {
    TreeFeatures features(tree);
    names = std::move(features.names);
    feature_of = std::move(features.by_node);
    for (std::size_t index = 0; index < tree.nodes.size(); ++index)
      for (const auto &[variant, cost] : tree.nodes[index].ranking)
        choices[index].push_back({variant.c_str(), cost});
  }
  TreeDecider(const TreeDecider &) = delete;
  TreeDecider &operator=(const TreeDecider &) = delete;

  Decision decide(const FeatureView *values) const override {
    std::uint64_t consulted = 0;
    std::uint32_t index = 0;
    while (tree.nodes[index].kind != TreeNode::Kind::leaf) {
      const TreeNode &node = tree.nodes[index];
      consulted |= feature_bit(feature_of[index]);
      index = passes(node, values[feature_of[index]]) ? node.yes : node.no;
    }
    return {choices[index].data(), choices[index].size(), consulted};
  }

private:
  static bool passes(const TreeNode &node, const FeatureView &value) {
    if (std::isnan(value.number) && value.text == nullptr)
      return node.missing_is_yes;
    // A quiet comparison, for applications that trap on invalid operations.
    if (node.kind == TreeNode::Kind::at_most)
      return std::islessequal(value.number, node.threshold);
    return value.text != nullptr && node.text == value.text;
  }

  Tree tree;
  std::vector<std::size_t> feature_of;
  std::vector<std::vector<Choice>> choices;
};

bool is_named_like_a_library(std::string_view path) {
  return path.size() >= 3 && path.substr(path.size() - 3) == ".so";
}

} // namespace

std::unique_ptr<Decider> make_decider(Tree tree) {
  return std::make_unique<TreeDecider>(std::move(tree));
}

LoadedModel::LoadedModel(const Model &model) {
  Model stored = stored_model(model, "the model");
  machine_key = std::move(stored.machine);
  for (KernelTree &kernel : stored.kernels)
    trees[kernel.kernel][kernel.body_hash] =
        make_decider(std::move(kernel.tree));
  if (stored.general)
    general_tree = make_decider(std::move(*stored.general));
}

LoadedModel::Match LoadedModel::find(std::string_view kernel,
                                     std::string_view body_hash) const {
  if (!is_storable(kernel) || !is_storable(body_hash))
    return find(storable_text(kernel), storable_text(body_hash));
  const auto bodies = trees.find(kernel);
  if (bodies == trees.end())
    return {nullptr, false};
  const auto body = bodies->second.find(body_hash);
  if (body == bodies->second.end())
    return {nullptr, true};
  return {body->second.get(), false};
}

LoadedModel load_model(const std::string &path) try {
  const std::string content = read_file(path, most_json_bytes);
  if (is_elf(content) ||
      (is_named_like_a_library(path) && !starts_with(content, "{")))
    return load_model_library(path, content);
  if (starts_with(content, "// A model for APOLLO_MODEL"))
    throw StoreError(path, 1,
                     "this is C++; use the model's .json or .so instead");
  return LoadedModel(parse_model(content, path));
} catch (const std::bad_alloc &) {
  throw StoreError(path, "there is not enough memory to load it");
}

} // namespace apollo::runtime
