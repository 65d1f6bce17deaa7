#include "train/examples.hpp"

#include "train/costs.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace apollo::tune {
namespace {

/// Adding and taking away leaves rounding errors.
constexpr double no_weight = 1e-9;

bool teaches_others(const Kernel &kernel) {
  return !kernel.subject.instructions.empty() && kernel.variants.size() > 1;
}

std::size_t index_in(const std::vector<std::string> &sorted,
                     const std::string &name) {
  return std::lower_bound(sorted.begin(), sorted.end(), name) - sorted.begin();
}

void add_examples(const Kernel &kernel, double share, Examples &examples) {
  const Costs costs = estimate_costs(kernel, kernel.timings);
  const std::vector<double> weights = cell_weights(costs);
  for (std::size_t at = 0; at < costs.size(); ++at) {
    const CellCosts &cell = costs[at];
    Example example{cell.example_row,
                    index_in(examples.families, kernel.subject.kernel),
                    0,
                    share * weights[at],
                    {}};
    std::vector<std::size_t> menu;
    const double least = cell.least();
    for (std::size_t variant = 0; variant < cell.variants.size(); ++variant)
      if (cell.variants[variant].is_known()) {
        menu.push_back(index_in(examples.variants, kernel.variants[variant]));
        example.regrets.push_back((cell.variants[variant].nanoseconds / least) -
                                  1);
      }
    example.menu =
        std::find(examples.menus.begin(), examples.menus.end(), menu) -
        examples.menus.begin();
    if (example.menu == examples.menus.size())
      examples.menus.push_back(std::move(menu));
    examples.items.push_back(std::move(example));
  }
}

} // namespace

Examples collect_examples(const Dataset &dataset) {
  std::map<std::string, double> bodies;
  std::set<std::string> variants;
  for (const Kernel &kernel : dataset.kernels)
    if (teaches_others(kernel)) {
      ++bodies[kernel.subject.kernel];
      variants.insert(kernel.variants.begin(), kernel.variants.end());
    }

  Examples examples;
  for (const auto &[id, count] : bodies)
    examples.families.push_back(id);
  examples.variants.assign(variants.begin(), variants.end());
  for (const Kernel &kernel : dataset.kernels)
    if (teaches_others(kernel))
      add_examples(kernel, 1 / bodies[kernel.subject.kernel], examples);
  return examples;
}

Regrets::Regrets(const Examples &examples)
    : examples(&examples),
      sums(examples.variants.size() * examples.menus.size()) {}

void Regrets::add(const Example &example, double sign) {
  const std::vector<std::size_t> &menu = examples->menus[example.menu];
  const double weight = sign * example.weight;
  for (std::size_t place = 0; place < menu.size(); ++place) {
    Sum &sum = sums[(menu[place] * examples->menus.size()) + example.menu];
    const double regret = example.regrets[place];
    sum.weight += weight;
    sum.regret += weight * regret;
    sum.bounded += weight * regret / (1 + regret);
  }
}

const Regrets::Sum &Regrets::sum_of(std::size_t variant,
                                    std::size_t menu) const {
  return sums[(variant * examples->menus.size()) + menu];
}

Regrets::Sum Regrets::over_menus(std::size_t variant,
                                 const Picks &choices) const {
  Sum total;
  for (std::size_t menu = 0; menu < examples->menus.size(); ++menu) {
    const Sum &sum = sum_of(variant, menu);
    if (sum.weight > no_weight && (choices.empty() || !choices[menu])) {
      total.weight += sum.weight;
      total.regret += sum.regret;
      total.bounded += sum.bounded;
    }
  }
  return total;
}

std::optional<std::size_t> Regrets::next_choice(const Picks &choices) const {
  std::optional<std::size_t> best;
  double least = HUGE_VAL;
  for (std::size_t variant = 0; variant < examples->variants.size(); ++variant)
    if (const Sum sum = over_menus(variant, choices);
        sum.weight > 0 && sum.regret / sum.weight < least) {
      least = sum.regret / sum.weight;
      best = variant;
    }
  return best;
}

/// Each next variant is the best for the menus that lack all before it.
Regrets::Picks Regrets::choose() const {
  Picks choices(examples->menus.size());
  while (const auto variant = next_choice(choices))
    for (std::size_t menu = 0; menu < choices.size(); ++menu)
      if (!choices[menu] && sum_of(*variant, menu).weight > no_weight)
        choices[menu] = variant;
  return choices;
}

double Regrets::loss() const {
  const Picks choices = choose();
  double total = 0;
  for (std::size_t menu = 0; menu < choices.size(); ++menu)
    if (const auto choice = choices[menu])
      total += sum_of(*choice, menu).regret;
  return total;
}

std::vector<runtime::RankedVariant> Regrets::ranking() const {
  std::vector<std::pair<double, std::size_t>> waiting;
  for (std::size_t variant = 0; variant < examples->variants.size(); ++variant)
    if (const Sum sum = over_menus(variant, {}); sum.weight > 0)
      waiting.emplace_back(1 + (sum.regret / sum.weight), variant);
  std::sort(waiting.begin(), waiting.end());

  // By cost, but none before the choice of a menu that it is on.
  Picks owed = choose();
  const auto may_go_next = [&](const std::pair<double, std::size_t> &entry) {
    for (std::size_t menu = 0; menu < owed.size(); ++menu)
      if (owed[menu].value_or(entry.second) != entry.second &&
          sum_of(entry.second, menu).weight > no_weight)
        return false;
    return true;
  };
  std::vector<runtime::RankedVariant> ranking;
  while (!waiting.empty()) {
    const auto next = std::find_if(waiting.begin(), waiting.end(), may_go_next);
    ranking.push_back({examples->variants[next->second], next->first});
    for (std::optional<std::size_t> &choice : owed)
      if (choice == next->second)
        choice.reset();
    waiting.erase(next);
  }
  return ranking;
}

double Regrets::likeness() const {
  double total = 0;
  for (std::size_t variant = 0; variant < examples->variants.size(); ++variant)
    if (const Sum sum = over_menus(variant, {}); sum.weight > 0)
      total += sum.bounded * sum.bounded / sum.weight;
  return total / static_cast<double>(examples->variants.size());
}

} // namespace apollo::tune
