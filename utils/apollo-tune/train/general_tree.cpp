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
  std::vector<bool> is_included;
  is_included.reserve(examples.kernel_ids.size());
  for (const std::string &id : examples.kernel_ids)
    is_included.push_back(id != left_out);
  const std::vector<std::size_t> members = members_of(is_included);
  if (members.empty())
    return std::nullopt;
  const Penalties &penalties = prunings[choose_pruning(is_included)];
  return GrownTree(examples, inputs, allows_instructions(penalties), members)
      .pruned(penalties);
}

std::vector<std::size_t>
GeneralTreeFitter::members_of(const std::vector<bool> &is_included) const {
  std::vector<std::size_t> members;
  for (std::size_t index = 0; index < examples.items.size(); ++index)
    if (is_included[examples.items[index].kernel])
      members.push_back(index);
  return members;
}

/// By cross-validation over whole kernels.
std::size_t
GeneralTreeFitter::choose_pruning(const std::vector<bool> &is_included) const {
  if (static_cast<std::size_t>(std::count(
          is_included.begin(), is_included.end(), true)) <= kernel_folds)
    return pruning_for_few_kernels;

  std::array<double, prunings.size()> losses{};
  for (std::size_t fold = 0; fold < kernel_folds; ++fold) {
    std::vector<bool> seen = is_included;
    std::vector<bool> unseen(is_included.size());
    for (std::size_t kernel = 0, place = 0; kernel < is_included.size();
         ++kernel)
      if (is_included[kernel] && place++ % kernel_folds == fold) {
        seen[kernel] = false;
        unseen[kernel] = true;
      }
    const GrownTree plain(examples, inputs, false, members_of(seen));
    const GrownTree rich(examples, inputs, true, members_of(seen));
    for (std::size_t index = 0; index < prunings.size(); ++index) {
      const Penalties &penalties = prunings[index];
      losses[index] += loss_of(
          (allows_instructions(penalties) ? rich : plain).pruned(penalties),
          members_of(unseen));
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
      const auto found =
          std::find_if(set.begin(), set.end(), [&](std::size_t variant) {
            return examples.variants[variant] == choice.variant;
          });
      if (found != set.end()) {
        regret = example.regrets[found - set.begin()];
        break;
      }
    }
    loss += example.weight * regret;
  }
  return loss;
}

} // namespace apollo::tune
