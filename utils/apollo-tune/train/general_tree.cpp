// Grows a tree over the examples greedily, and prunes it.
#include "train/general_tree.hpp"

#include "train/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace apollo::tune {

/// A split, with the leaf that pruning would put in its place.
struct GrownTree {
  Tree leaf;
  double loss = 0;              ///< Of that leaf.
  double weight = 0;            ///< Of its examples.
  const Input *input = nullptr; ///< Null if it has no branches.
  double threshold = 0;
  std::vector<GrownTree> branches;
};

namespace {

/// What a split must save, as a share of all weight.
struct Penalties {
  double of_launch_feature;
  double of_instruction;
};

/// From the plainest tree to the richest.
constexpr std::array<Penalties, 5> prunings{{{0.01, HUGE_VAL},
                                             {0.002, HUGE_VAL},
                                             {0.002, 0.02},
                                             {0.002, 0.005},
                                             {0.001, 0.002}}};
constexpr std::size_t pruning_for_few_kernels = 1;
constexpr std::size_t kernel_folds = 5;

bool allows_instructions(const Penalties &penalties) {
  return std::isfinite(penalties.of_instruction);
}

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

double impurity(const Regrets &regrets) {
  return regrets.loss() - (0.1 * regrets.purity());
}

void improve_cut(const Examples &examples,
                 const std::vector<std::size_t> &members, const Regrets &all,
                 const Input &input, Cut &best) {
  // The examples on each side of the cut, by kernel.
  std::map<std::size_t, std::size_t> kernels_below;
  std::map<std::size_t, std::size_t> kernels_above;
  std::vector<std::pair<double, std::size_t>> order;
  for (const std::size_t member : members) {
    ++kernels_above[examples.items[member].kernel];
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
    ++kernels_below[example.kernel];
    if (--kernels_above[example.kernel] == 0)
      kernels_above.erase(example.kernel);
    if (order[at].first == order[at + 1].first ||
        (input.is_instruction &&
         std::min(kernels_below.size(), kernels_above.size()) < fewest_kernels))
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
  return size_below(class_between(low, high));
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

Tree pruned(const GrownTree &root, const Penalties &shares) {
  return prune(root, {shares.of_launch_feature * root.weight,
                      shares.of_instruction * root.weight})
      .first;
}

} // namespace

GeneralTreeFitter::GeneralTreeFitter(const Dataset &dataset)
    : table(&dataset.table), examples(collect_examples(dataset)) {
  // `work` first, so that it wins a tie.
  inputs = {number_input({*table, "work"}, examples),
            number_input({*table, "num_indices"}, examples)};
  for (double &size : inputs.back().values)
    size = static_cast<double>(smallest_in_class(
        class_of(static_cast<std::uint64_t>(std::min(size, 1e18)))));

  for (const char *text : {"in_parallel", "resident"})
    inputs.push_back(text_input({*table, "context"}, text, examples));
  for (const char *text : {"list", "strided"})
    inputs.push_back(text_input({*table, "index_type"}, text, examples));

  for (const std::string &name : table->instruction_names())
    inputs.push_back(number_input({*table, name}, examples));
}

GrownTree GeneralTreeFitter::grow(const std::vector<std::size_t> &members,
                                  bool uses_instructions, int depth) const {
  GrownTree node;
  Regrets all(examples);
  for (const std::size_t member : members) {
    all.add(examples.items[member]);
    node.weight += examples.items[member].weight;
  }
  node.leaf = make_leaf(all.ranking());
  node.loss = all.loss();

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
    node.branches.push_back(
        grow(filtered(members, goes_here), uses_instructions, depth + 1));
  }
  return node;
}

std::optional<Tree> GeneralTreeFitter::fit(const std::string &left_out) const {
  std::vector<std::size_t> members;
  for (std::size_t index = 0; index < examples.items.size(); ++index)
    if (examples.kernel_ids[examples.items[index].kernel] != left_out)
      members.push_back(index);
  if (members.empty())
    return std::nullopt;
  const Penalties &penalties = prunings[choose_pruning(members)];
  return pruned(grow(members, allows_instructions(penalties)), penalties);
}

/// By cross-validation over whole kernels.
std::size_t GeneralTreeFitter::choose_pruning(
    const std::vector<std::size_t> &members) const {
  std::map<std::size_t, std::size_t> fold_of_kernel;
  for (const std::size_t member : members)
    fold_of_kernel.emplace(examples.items[member].kernel,
                           fold_of_kernel.size() % kernel_folds);
  if (fold_of_kernel.size() <= kernel_folds)
    return pruning_for_few_kernels;

  std::array<double, prunings.size()> losses{};
  for (std::size_t fold = 0; fold < kernel_folds; ++fold) {
    const auto is_held_out = [&](std::size_t member) {
      return fold_of_kernel[examples.items[member].kernel] == fold;
    };
    const auto seen = filtered(members, std::not_fn(is_held_out));
    const GrownTree plain = grow(seen, false);
    const GrownTree rich = grow(seen, true);
    for (std::size_t index = 0; index < prunings.size(); ++index) {
      const Penalties &penalties = prunings[index];
      losses[index] += loss_of(
          pruned(allows_instructions(penalties) ? rich : plain, penalties),
          filtered(members, is_held_out));
    }
  }

  // A few kernels cannot tell two losses apart that are this close.
  const double enough = 1.1 * *std::min_element(losses.begin(), losses.end());
  return std::find_if(losses.begin(), losses.end(),
                      [&](double loss) { return loss <= enough; }) -
         losses.begin();
}

double
GeneralTreeFitter::loss_of(Tree tree,
                           const std::vector<std::size_t> &members) const {
  SampleDecider decider(*table, std::move(tree));
  double loss = 0;
  for (const std::size_t member : members) {
    const Example &example = examples.items[member];
    const std::vector<std::size_t> &set =
        examples.variant_sets[example.variant_set];
    double regret =
        *std::max_element(example.regrets.begin(), example.regrets.end());
    for (const runtime::Choice &choice : decider.decide(example.row)) {
      const std::size_t place =
          index_of(set, index_of(examples.variants, choice.variant));
      if (place < set.size()) {
        regret = example.regrets[place];
        break;
      }
    }
    loss += example.weight * regret;
  }
  return loss;
}

} // namespace apollo::tune
