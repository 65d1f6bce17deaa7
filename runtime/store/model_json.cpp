#include "store/files.hpp"
#include "store/json.hpp"
#include "store/model_rules.hpp"

#include <set>

namespace apollo::runtime {
namespace {

void write_json_node(JsonWriter &out, const Tree &tree, std::uint32_t index) {
  const TreeNode &node = tree.nodes[index];
  if (node.kind == TreeNode::Kind::leaf) {
    out.begin_object(JsonWriter::Layout::one_line).key("ranking").begin_array();
    for (const auto &[variant, cost] : node.ranking)
      out.begin_array().text(variant).number(cost).end();
    out.end().end();
    return;
  }
  out.begin_object().key("feature").text(node.feature);
  if (node.kind == TreeNode::Kind::at_most)
    out.key("at_most").number(node.threshold);
  else
    out.key("equals").text(node.text);
  out.key("missing").text(node.missing_is_yes ? "yes" : "no");
  write_json_node(out.key("yes"), tree, node.yes);
  write_json_node(out.key("no"), tree, node.no);
  out.end();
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
  if (const auto objection = objection_to_node(node, depth, index);
      !objection.empty())
    value.reject(objection);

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
  if (const auto objection = objection_to_features(tree); !objection.empty())
    value.reject(objection);
  return tree;
}

} // namespace

std::string model_json(const Model &model, const std::string &file) {
  const Model stored = stored_model(model, file);
  JsonWriter out(file, model_format);
  out.key("machine").text(stored.machine).key("kernels").begin_array();
  for (const KernelTree &kernel : stored.kernels) {
    out.begin_object();
    out.key("kernel").text(kernel.kernel);
    out.key("body_hash").text(kernel.body_hash);
    out.key("location").text(kernel.location);
    out.key("func").text(kernel.func);
    write_json_node(out.key("tree"), kernel.tree, 0);
    out.end();
  }
  out.end();
  if (stored.general)
    write_json_node(out.key("general"), *stored.general, 0);
  return out.finish();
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
