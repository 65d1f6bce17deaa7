#include "train/general_tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace apollo::tune {
namespace {

/// From the plainest tree to the richest.
constexpr std::array<Prices, 5> prunings{{{0.01, HUGE_VAL},
                                          {0.002, HUGE_VAL},
                                          {0.002, 0.02},
                                          {0.002, 0.005},
                                          {0.001, 0.002}}};
constexpr std::size_t pruning_for_few_kernels = 1;
constexpr std::size_t family_folds = 5;

bool allows_instructions(const Prices &prices) {
  return std::isfinite(prices.of_instruction);
}

} // namespace

GeneralTreeFitter::GeneralTreeFitter(const Dataset &dataset)
    : table(&dataset.table), examples(collect_examples(dataset)),
      inputs(collect_inputs(dataset.table, examples)) {}

std::optional<Tree> GeneralTreeFitter::fit(const std::string &left_out) const {
  std::vector<bool> families;
  families.reserve(examples.families.size());
  for (const std::string &id : examples.families)
    families.push_back(id != left_out);
  const std::vector<std::size_t> members = members_of(families);
  if (members.empty())
    return std::nullopt;
  const Prices &prices = prunings[choose_pruning(families)];
  return GrownTree(examples, inputs, allows_instructions(prices), members)
      .pruned(prices);
}

std::vector<std::size_t>
GeneralTreeFitter::members_of(const std::vector<bool> &families) const {
  std::vector<std::size_t> members;
  for (std::size_t index = 0; index < examples.items.size(); ++index)
    if (families[examples.items[index].family])
      members.push_back(index);
  return members;
}

/// By cross-validation over whole kernels.
std::size_t
GeneralTreeFitter::choose_pruning(const std::vector<bool> &families) const {
  if (static_cast<std::size_t>(
          std::count(families.begin(), families.end(), true)) <= family_folds)
    return pruning_for_few_kernels;

  std::array<double, prunings.size()> losses{};
  for (std::size_t fold = 0; fold < family_folds; ++fold) {
    std::vector<bool> seen = families;
    std::vector<bool> unseen(families.size());
    for (std::size_t family = 0, place = 0; family < families.size(); ++family)
      if (families[family] && place++ % family_folds == fold) {
        seen[family] = false;
        unseen[family] = true;
      }
    const GrownTree plain(examples, inputs, false, members_of(seen));
    const GrownTree rich(examples, inputs, true, members_of(seen));
    for (std::size_t index = 0; index < prunings.size(); ++index) {
      const Prices &prices = prunings[index];
      losses[index] +=
          loss_of((allows_instructions(prices) ? rich : plain).pruned(prices),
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
  const runtime::LoadedModel model(runtime::Model{{}, {}, std::move(tree)});
  SampleDecider decider(*table, *model.general());
  double loss = 0;
  for (const std::size_t member : members) {
    const Example &example = examples.items[member];
    const std::vector<std::size_t> &menu = examples.menus[example.menu];
    double regret =
        *std::max_element(example.regrets.begin(), example.regrets.end());
    for (const runtime::Choice &choice : decider.decide(example.row)) {
      const auto found =
          std::find_if(menu.begin(), menu.end(), [&](std::size_t variant) {
            return examples.variants[variant] == choice.variant;
          });
      if (found != menu.end()) {
        regret = example.regrets[found - menu.begin()];
        break;
      }
    }
    loss += example.weight * regret;
  }
  return loss;
}

} // namespace apollo::tune
