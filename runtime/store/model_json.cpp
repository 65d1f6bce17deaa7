#include "store/files.hpp"
#include "store/json.hpp"
#include "store/json_writer.hpp"
#include "store/model_rules.hpp"

#include <set>

namespace apollo::runtime {
namespace {

Json node_json(const Tree &tree, std::uint32_t index) {
  const TreeNode &node = tree.nodes[index];
  Json json;
  if (node.kind == TreeNode::Kind::leaf) {
    for (const auto &[variant, cost] : node.ranking)
      json["ranking"].push_back(Json::array({variant, cost}));
    return json;
  }
  json["feature"] = node.feature;
  if (node.kind == TreeNode::Kind::at_most)
    json["at_most"] = node.threshold;
  else
    json["equals"] = node.text;
  json["missing"] = node.missing_is_yes ? "yes" : "no";
  json["yes"] = node_json(tree, node.yes);
  json["no"] = node_json(tree, node.no);
  return json;
}

TreeNode parse_leaf(const JsonValue &ranking) {
  TreeNode node;
  for (const JsonValue &pair : ranking.items()) {
    if (pair.items().size() != 2)
      pair.reject("expected a variant and its cost");
    node.ranking.push_back({pair.items()[0].text(), pair.items()[1].number()});
  }
  return node;
}

TreeNode parse_split(const JsonValue &value) {
  TreeNode node;
  node.feature = value.at("feature").text();
  const JsonValue *threshold = value.find("at_most");
  if ((threshold == nullptr) == (value.find("equals") == nullptr))
    value.reject(R"(a split needs one of "at_most" and "equals")");
  if (threshold != nullptr) {
    node.kind = TreeNode::Kind::at_most;
    node.threshold = threshold->number();
  } else {
    node.kind = TreeNode::Kind::equals;
    node.text = value.at("equals").text();
  }
  const JsonValue &missing = value.at("missing");
  if (missing.text() != "yes" && missing.text() != "no")
    missing.reject(R"("missing" must be "yes" or "no")");
  node.missing_is_yes = missing.text() == "yes";
  return node;
}

std::uint32_t parse_node(const JsonValue &value, std::size_t depth,
                         Tree &tree) {
  const JsonValue *ranking = value.find("ranking");
  if ((ranking == nullptr) == (value.find("feature") == nullptr))
    value.reject(R"(a node needs one of "ranking" and "feature")");
  TreeNode node =
      ranking != nullptr ? parse_leaf(*ranking) : parse_split(value);
  const auto index = static_cast<std::uint32_t>(tree.nodes.size());
  if (const auto error = node_error(node, depth, index); !error.empty())
    value.reject(error);

  tree.nodes.emplace_back();
  if (ranking == nullptr) {
    node.yes = parse_node(value.at("yes"), depth + 1, tree);
    node.no = parse_node(value.at("no"), depth + 1, tree);
  }
  tree.nodes[index] = std::move(node);
  return index;
}

Tree parse_tree(const JsonValue &value) {
  Tree tree;
  parse_node(value, 0, tree);
  if (const auto error = features_error(tree); !error.empty())
    value.reject(error);
  return tree;
}

} // namespace

std::string model_json(const Model &model, const std::string &file) {
  const Model stored = stored_model(model, file);
  Json json{{"format", model_format.text()},
            {"machine", stored.machine},
            {"kernels", Json::array()}};
  for (const KernelTree &kernel : stored.kernels)
    json["kernels"].push_back({{"kernel", kernel.kernel},
                               {"body_hash", kernel.body_hash},
                               {"location", kernel.location},
                               {"func", kernel.func},
                               {"tree", node_json(kernel.tree, 0)}});
  if (stored.general)
    json["general"] = node_json(*stored.general, 0);
  return json_text(json, file, [](const Json &value, std::size_t) {
    return value.contains("ranking");
  });
}

Model parse_model(std::string_view json, const std::string &file) {
  const JsonDocument document(file, json, model_format);
  const JsonValue &root = document.root();
  Model model;
  model.machine = root.at("machine").text();
  std::set<std::pair<std::string, std::string>> seen;
  for (const JsonValue &value : root.at("kernels").items()) {
    KernelTree &kernel = model.kernels.emplace_back();
    kernel.kernel = value.at("kernel").text();
    kernel.body_hash = value.at("body_hash").text();
    if (!seen.emplace(kernel.kernel, kernel.body_hash).second)
      value.reject("the tree of " + excerpt(kernel.kernel) + " is given twice");
    kernel.location = value.at("location").text();
    kernel.func = value.at("func").text();
    kernel.tree = parse_tree(value.at("tree"));
  }
  if (const JsonValue *general = root.find("general"))
    model.general = parse_tree(*general);
  return model;
}

Model read_model(const std::string &path) {
  return parse_model(read_file(path, most_json_bytes), path);
}

} // namespace apollo::runtime
