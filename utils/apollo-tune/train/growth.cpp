#include "train/growth.hpp"

#include <algorithm>
#include <cmath>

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
  return size_below((low + high + 2) / 2);
}

Input number_input(const Feature &feature, const Examples &examples) {
  const auto value = [&](const Example &example) {
    return feature.at(example.row).number;
  };
  return {feature.name(),
          mapped(examples.items, value),
          {},
          runtime::starts_with(feature.name(), "op.")};
}

Input text_input(const Feature &feature, const std::string &text,
                 const Examples &examples) {
  const auto differs = [&](const Example &example) {
    const char *value = feature.at(example.row).text;
    return value != nullptr && value == text ? 0.0 : 1.0;
  };
  return {feature.name(), mapped(examples.items, differs), text};
}

struct Grower {
  GrownTree grow(const std::vector<std::size_t> &members, int depth) const {
    Regrets all(examples);
    for (const std::size_t member : members)
      all.add(examples.items[member]);
    GrownTree node{
        make_leaf(all.ranking()), all.loss() / weight, nullptr, 0, {}};

    Cut cut;
    for (const Input &input : inputs)
      if (depth < most_depth && node.loss > 0 &&
          (uses_instructions || !input.is_instruction))
        improve_cut(examples, members, all, input, cut);
    if (cut.input == nullptr)
      return node;
    node.input = cut.input;
    node.threshold = threshold_of(cut);
    for (const bool is_yes : {true, false}) {
      const auto goes_here = [&](std::size_t member) {
        return (cut.input->values[member] <= cut.low) == is_yes;
      };
      node.branches.push_back(grow(filtered(members, goes_here), depth + 1));
    }
    return node;
  }

  const Examples &examples;
  const std::vector<Input> &inputs;
  bool uses_instructions;
  double weight = 0;
};

/// With its loss.
std::pair<Tree, double> prune(const GrownTree &node,
                              const Penalties &penalties) {
  if (node.input == nullptr)
    return {node.leaf, node.loss};
  const auto [yes, yes_loss] = prune(node.branches[0], penalties);
  const auto [no, no_loss] = prune(node.branches[1], penalties);
  const Input &input = *node.input;
  const double loss = yes_loss + no_loss +
                      (input.is_instruction ? penalties.of_instruction
                                            : penalties.of_launch_feature);
  if (loss >= node.loss)
    return {node.leaf, node.loss};
  return {input.text.empty()
              ? split_at_most(input.name, node.threshold, false, yes, no)
              : split_equals(input.name, input.text, false, yes, no),
          loss};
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

  for (const std::string &name : table.instruction_names())
    inputs.push_back(number_input({table, name}, examples));
  return inputs;
}

GrownTree grow_tree(const Examples &examples, const std::vector<Input> &inputs,
                    bool uses_instructions,
                    const std::vector<std::size_t> &members) {
  Grower grower{examples, inputs, uses_instructions};
  for (const std::size_t member : members)
    grower.weight += examples.items[member].weight;
  return grower.grow(members, 0);
}

Tree pruned(const GrownTree &tree, const Penalties &penalties) {
  return prune(tree, penalties).first;
}

} // namespace apollo::tune
