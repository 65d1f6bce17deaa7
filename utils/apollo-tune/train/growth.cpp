#include "train/growth.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace apollo::tune {
namespace {

constexpr int most_depth = 6;
/// With dozens of instruction features, one will always set a few odd kernels
/// apart.
constexpr std::size_t fewest_kernels = 3;
constexpr double instruction_discount = 0.6;

struct Cut {
  double gain = 1e-9;
  const Input *input = nullptr;
  double low = 0; ///< The values on either side.
  double high = 0;
};

/// Counts the kernels that have examples on one side of a cut.
class KernelCount {
public:
  explicit KernelCount(std::size_t kernels) : examples(kernels) {}
  void add(const Example &example) {
    count += examples[example.kernel]++ == 0 ? 1 : 0;
  }
  void remove(const Example &example) {
    count -= --examples[example.kernel] == 0 ? 1 : 0;
  }
  bool is_enough() const { return count >= fewest_kernels; }

private:
  std::vector<std::size_t> examples;
  std::size_t count = 0;
};

double impurity(const Regrets &regrets) {
  return regrets.loss() - (0.1 * regrets.purity());
}

void improve_cut(const Examples &examples,
                 const std::vector<std::size_t> &members, const Regrets &all,
                 const Input &input, Cut &best) {
  KernelCount kernels_below(examples.kernel_ids.size());
  KernelCount kernels_above(examples.kernel_ids.size());
  std::vector<std::pair<double, std::size_t>> order;
  for (const std::size_t member : members) {
    kernels_above.add(examples.items[member]);
    if (!std::isnan(input.values[member]))
      order.emplace_back(input.values[member], member);
  }
  std::sort(order.begin(), order.end());
  if (order.empty() || order.front().first == order.back().first)
    return;

  const double before = impurity(all);
  Regrets below(examples);
  Regrets above = all;
  for (std::size_t at = 0; at + 1 < order.size(); ++at) {
    const Example &example = examples.items[order[at].second];
    below.add(example);
    above.add(example, -1);
    kernels_below.add(example);
    kernels_above.remove(example);
    if (order[at].first == order[at + 1].first ||
        (input.is_instruction &&
         !(kernels_below.is_enough() && kernels_above.is_enough())))
      continue;
    const double gain = (before - impurity(below) - impurity(above)) *
                        (input.is_instruction ? instruction_discount : 1);
    if (gain > best.gain * (1 + 1e-6))
      best = {gain, &input, order[at].first, order[at + 1].first};
  }
}

double threshold_of(const Cut &cut) {
  if (cut.input->name != "num_indices")
    return threshold_between(cut.low, cut.high);
  const auto low = class_of(static_cast<std::uint64_t>(cut.low));
  const auto high = class_of(static_cast<std::uint64_t>(cut.high));
  return split_below_class((low + high + 2) / 2).threshold;
}

Input number_input(const Feature &feature, const Examples &examples) {
  Input input{
      feature.name(), {}, {}, runtime::starts_with(feature.name(), "op.")};
  for (const Example &example : examples.items)
    input.values.push_back(feature.at(example.row).number);
  return input;
}

Input text_input(const Feature &feature, const std::string &text,
                 const Examples &examples) {
  Input input{feature.name(), {}, text};
  for (const Example &example : examples.items) {
    const char *value = feature.at(example.row).text;
    input.values.push_back(value != nullptr && value == text ? 0 : 1);
  }
  return input;
}

} // namespace

std::vector<Input> collect_inputs(const SampleTable &table,
                                  const Examples &examples) {
  std::vector<Input> inputs{number_input({table, "work"}, examples),
                            number_input({table, "num_indices"}, examples)};
  for (double &size : inputs.back().values)
    size = static_cast<double>(smallest_in_class(
        class_of(static_cast<std::uint64_t>(std::min(size, 1e18)))));

  for (const char *text : {"in_parallel", "resident"})
    inputs.push_back(text_input({table, "context"}, text, examples));
  for (const char *text : {"list", "strided"})
    inputs.push_back(text_input({table, "index_type"}, text, examples));

  std::set<std::string> instructions;
  for (const runtime::Subject &subject : table.subjects())
    for (const auto &[name, count] : subject.instructions)
      instructions.insert(name);
  for (const std::string &name : instructions)
    inputs.push_back(number_input({table, name}, examples));
  return inputs;
}

GrownTree::GrownTree(const Examples &examples, const std::vector<Input> &inputs,
                     bool uses_instructions,
                     const std::vector<std::size_t> &members)
    : examples(&examples) {
  for (const Input &input : inputs)
    if (uses_instructions || !input.is_instruction)
      this->inputs.push_back(&input);
  for (const std::size_t member : members)
    weight += examples.items[member].weight;
  grow(members, 0);
}

std::size_t GrownTree::grow(const std::vector<std::size_t> &members,
                            int depth) {
  Regrets all(*examples);
  for (const std::size_t member : members)
    all.add(examples->items[member]);
  Node node{make_leaf(all.ranking()), all.loss() / weight};
  const std::size_t index = nodes.size();
  nodes.emplace_back();

  Cut cut;
  if (depth < most_depth && node.loss > 0)
    for (const Input *input : inputs)
      improve_cut(*examples, members, all, *input, cut);
  if (cut.input != nullptr) {
    std::vector<std::size_t> yes;
    std::vector<std::size_t> no;
    for (const std::size_t member : members)
      (cut.input->values[member] <= cut.low ? yes : no).push_back(member);
    node.input = cut.input;
    node.threshold = threshold_of(cut);
    node.yes = grow(yes, depth + 1);
    node.no = grow(no, depth + 1);
  }
  nodes[index] = std::move(node);
  return index;
}

std::pair<Tree, double> GrownTree::prune(const Node &node,
                                         const Penalties &penalties) const {
  if (node.input == nullptr)
    return {node.leaf, node.loss};
  const auto [yes, yes_loss] = prune(nodes[node.yes], penalties);
  const auto [no, no_loss] = prune(nodes[node.no], penalties);
  const Input &input = *node.input;
  const double loss = yes_loss + no_loss +
                      (input.is_instruction ? penalties.of_instruction
                                            : penalties.of_launch_feature);
  if (loss >= node.loss)
    return {node.leaf, node.loss};
  return {make_tree(input.text.empty()
                        ? split_at_most(input.name, node.threshold)
                        : split_equals(input.name, input.text),
                    yes, no),
          loss};
}

Tree GrownTree::pruned(const Penalties &penalties) const {
  return prune(nodes.front(), penalties).first;
}

} // namespace apollo::tune
