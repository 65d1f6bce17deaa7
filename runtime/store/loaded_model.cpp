#include "store/loaded_model.hpp"

#include "store/files.hpp"
#include "store/json.hpp"
#include "store/model_library.hpp"
#include "support/index_of.hpp"

#include <cmath>
#include <new>

namespace apollo::runtime {
namespace {

bool passes(const Tree &split, const FeatureView &value) {
  if (!value.is_set())
    return split.missing_is_yes;
  if (split.text)
    return value.text != nullptr && *split.text == value.text;
  // A quiet comparison, for applications that trap on invalid operations.
  return std::islessequal(value.number, split.threshold);
}

bool is_named_like_a_library(std::string_view path) {
  return path.size() >= 3 && path.substr(path.size() - 3) == ".so";
}

} // namespace

Decider::Decider(Tree tree)
    : names(tree.features()), source(std::make_unique<Tree>(std::move(tree))),
      root(resolve(*source)) {}

Decider::Node Decider::resolve(const Tree &tree) const {
  Node node{&tree, index_of(names, tree.feature), {}, {}};
  for (const Tree &branch : tree.branches)
    node.branches.push_back(resolve(branch));
  for (const auto &[variant, cost] : tree.ranking)
    node.choices.push_back({variant.c_str(), cost});
  return node;
}

Decision Decider::decide(const FeatureView *values) const {
  if (compiled != nullptr)
    return compiled(values);
  std::uint64_t consulted = 0;
  const Node *node = &root;
  while (!node->branches.empty()) {
    consulted |= feature_bit(node->feature);
    node = &node->branches[passes(*node->tree, values[node->feature]) ? 0 : 1];
  }
  return {node->choices.data(), node->choices.size(), consulted};
}

LoadedModel::Match LoadedModel::find(std::string_view kernel,
                                     std::string_view body_hash) const {
  const auto bodies = trees.find(storable_text(kernel));
  if (bodies == trees.end())
    return {nullptr, false};
  const auto body = bodies->second.find(storable_text(body_hash));
  if (body == bodies->second.end())
    return {nullptr, true};
  return {&body->second, false};
}

LoadedModel load_model(Model model) {
  LoadedModel loaded{std::move(model.machine), {}, {}};
  for (KernelTree &own : model.kernels)
    loaded.trees[own.kernel].emplace(own.body_hash, std::move(own.tree));
  if (model.general)
    loaded.general.emplace(std::move(*model.general));
  return loaded;
}

LoadedModel load_model(const std::string &path) try {
  const std::string content = read_file(path, most_json_bytes);
  if (is_elf(content) ||
      (is_named_like_a_library(path) && !starts_with(content, "{")))
    return load_model_library(path, content);
  if (starts_with(content, "// A model for APOLLO_MODEL"))
    throw StoreError(path, 1,
                     "this is C++; use the model's .json or .so instead");
  return load_model(parse_model(content, path));
} catch (const std::bad_alloc &) {
  throw StoreError(path, "there is not enough memory to load it");
}

} // namespace apollo::runtime
