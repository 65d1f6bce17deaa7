#include "train/general_tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace apollo::tune {
namespace {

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

} // namespace

GeneralTreeFitter::GeneralTreeFitter(const Dataset &dataset)
    : table(&dataset.table), examples(collect_examples(dataset)),
      inputs(collect_inputs(dataset.table, examples)) {}

std::optional<Tree> GeneralTreeFitter::fit(const std::string &left_out) const {
  std::vector<std::size_t> members;
  for (std::size_t index = 0; index < examples.items.size(); ++index)
    if (examples.kernel_ids[examples.items[index].kernel] != left_out)
      members.push_back(index);
  if (members.empty())
    return std::nullopt;
  const Penalties &penalties = prunings[choose_pruning(members)];
  return pruned(
      grow_tree(examples, inputs, allows_instructions(penalties), members),
      penalties);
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
    const GrownTree plain = grow_tree(examples, inputs, false, seen);
    const GrownTree rich = grow_tree(examples, inputs, true, seen);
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
