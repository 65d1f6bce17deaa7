// The parser alone knows the rules of a model. The writers check a model by
// parsing its JSON.
#include "store/model.hpp"

#include "store/files.hpp"
#include "store/json.hpp"
#include "store/json_writer.hpp"
#include "store/sample_table.hpp"

#include <set>

namespace apollo::runtime {
namespace {

Json tree_json(const Tree &tree) {
  if (tree.is_leaf()) {
    Json ranking = Json::array();
    for (const auto &[variant, cost] : tree.ranking)
      ranking.push_back(Json::array({variant, cost}));
    return {{"ranking", std::move(ranking)}};
  }
  return {{"feature", tree.feature},
          tree.text ? Json{"equals", *tree.text}
                    : Json{"at_most", tree.threshold},
          {"missing", tree.missing_is_yes ? "yes" : "no"},
          {"yes", tree_json(tree.yes())},
          {"no", tree_json(tree.no())}};
}

Tree parse_leaf(const JsonValue &value) {
  Tree leaf;
  std::set<std::string_view> seen;
  for (const JsonValue &pair : value.at("ranking").items()) {
    if (pair.items().size() != 2)
      pair.reject("expected a variant and its cost");
    const std::string &variant = pair.items()[0].text();
    const double cost = pair.items()[1].number();
    if (!seen.insert(variant).second)
      value.reject(excerpt(variant) + " is ranked twice");
    if (cost <= 0)
      value.reject("the cost of " + excerpt(variant) +
                   " must be finite and above zero");
    leaf.ranking.push_back({variant, cost});
  }
  if (leaf.ranking.empty())
    value.reject("a ranking is empty");
  return leaf;
}

Tree parse_split(const JsonValue &value) {
  Tree split;
  const std::string &name = split.feature = value.at("feature").text();
  if (name.empty())
    value.reject("a split names no feature");
  const JsonValue *threshold = value.find("at_most");
  if ((threshold == nullptr) == (value.find("equals") == nullptr))
    value.reject(R"(a split needs one of "at_most" and "equals")");
  if (threshold != nullptr)
    split.threshold = threshold->number();
  else
    split.text = value.at("equals").text();
  if (split.text && is_number_feature(name))
    value.reject(excerpt(name) + " is a number, but is compared with text");
  if (!split.text && is_text_column(name))
    value.reject(excerpt(name) + " is text, but is compared with a number");
  const JsonValue &missing = value.at("missing");
  if (missing.text() != "yes" && missing.text() != "no")
    missing.reject(R"("missing" must be "yes" or "no")");
  split.missing_is_yes = missing.text() == "yes";
  return split;
}

Tree parse_node(const JsonValue &value, std::size_t depth) {
  const bool is_leaf = value.find("ranking") != nullptr;
  if (is_leaf == (value.find("feature") != nullptr))
    value.reject(R"(a node needs one of "ranking" and "feature")");
  value.check_limit(depth, most_tree_depth, "splits on a path");
  if (is_leaf)
    return parse_leaf(value);
  Tree tree = parse_split(value);
  for (const char *branch : {"yes", "no"})
    tree.branches.push_back(parse_node(value.at(branch), depth + 1));
  return tree;
}

Tree parse_tree(const JsonValue &value) {
  Tree tree = parse_node(value, 0);
  value.check_limit(tree.nodes().size(), most_tree_nodes, "nodes in a tree");
  value.check_limit(tree.features().size(), most_tree_features,
                    "features in a tree");
  return tree;
}

} // namespace

std::vector<const Tree *> Tree::nodes() const {
  std::vector<const Tree *> all{this};
  for (const Tree &branch : branches)
    for (const Tree *node : branch.nodes())
      all.push_back(node);
  return all;
}

std::vector<std::string> Tree::features() const {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const Tree *node : nodes())
    if (!node->is_leaf() && seen.insert(node->feature).second)
      names.push_back(node->feature);
  return names;
}

std::string model_json(const Model &model, const std::string &file) {
  Json json{{"format", model_format.text()},
            {"machine", model.machine},
            {"kernels", Json::array()}};
  for (const KernelTree &kernel : model.kernels)
    json["kernels"].push_back({{"kernel", kernel.kernel},
                               {"body_hash", kernel.body_hash},
                               {"location", kernel.location},
                               {"func", kernel.func},
                               {"tree", tree_json(kernel.tree)}});
  if (model.general)
    json["general"] = tree_json(*model.general);
  std::string text = json_text(json, file, [](const Json &value, std::size_t) {
    return value.contains("ranking");
  });
  try {
    parse_model(text, file);
  } catch (const StoreError &error) {
    throw StoreError(file, "cannot write it: " + error.cause);
  }
  return text;
}

Model parse_model(std::string_view json, const std::string &file) {
  const JsonDocument document(file, json, model_format);
  const JsonValue &root = document.root();
  Model model{root.at("machine").text(), {}, {}};
  std::set<std::pair<std::string, std::string>> seen;
  for (const JsonValue &value : root.at("kernels").items()) {
    const KernelTree &kernel = model.kernels.emplace_back(
        KernelTree{value.at("kernel").text(), value.at("body_hash").text(),
                   value.at("location").text(), value.at("func").text(),
                   parse_tree(value.at("tree"))});
    if (!seen.emplace(kernel.kernel, kernel.body_hash).second)
      value.reject("the tree of " + excerpt(kernel.kernel) + " is given twice");
  }
  if (const JsonValue *general = root.find("general"))
    model.general = parse_tree(*general);
  return model;
}

Model read_model(const std::string &path) {
  return parse_model(read_file(path, most_json_bytes), path);
}

} // namespace apollo::runtime
