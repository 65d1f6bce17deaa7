#include "train/examples.hpp"

#include "train/costs.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace apollo::tune {
namespace {

/// Adding and taking away leaves rounding errors.
constexpr double no_weight = 1e-9;

bool trains_general_tree(const Kernel &kernel) {
  return kernel.has_instructions() && kernel.variants.size() > 1;
}

void add_examples(const Kernel &kernel, double share, Examples &examples) {
  const Costs costs = estimate_costs(kernel, kernel.timings);
  const std::vector<double> weights = cell_weights(costs);
  const std::size_t id = index_of(examples.kernel_ids, kernel.subject.kernel);
  for (std::size_t at = 0; at < costs.size(); ++at) {
    const CellCosts &cell = costs[at];
    Example example{cell.example_row, id, 0, share * weights[at], {}};
    std::vector<std::size_t> set;
    const double least = cell.least();
    for (std::size_t variant = 0; variant < cell.variants.size(); ++variant)
      if (cell.variants[variant].is_known()) {
        set.push_back(index_of(examples.variants, kernel.variants[variant]));
        example.regrets.push_back((cell.variants[variant].nanoseconds / least) -
                                  1);
      }
    example.variant_set = index_of(examples.variant_sets, set);
    if (example.variant_set == examples.variant_sets.size())
      examples.variant_sets.push_back(std::move(set));
    examples.items.push_back(std::move(example));
  }
}

} // namespace

Examples collect_examples(const Dataset &dataset) {
  std::map<std::string, double> bodies;
  std::set<std::string> variants;
  for (const Kernel &kernel : dataset.kernels)
    if (trains_general_tree(kernel)) {
      ++bodies[kernel.subject.kernel];
      variants.insert(kernel.variants.begin(), kernel.variants.end());
    }

  Examples examples;
  examples.kernel_ids = mapped(bodies, [](auto &one) { return one.first; });
  examples.variants.assign(variants.begin(), variants.end());
  for (const Kernel &kernel : dataset.kernels)
    if (trains_general_tree(kernel))
      add_examples(kernel, 1 / bodies[kernel.subject.kernel], examples);
  return examples;
}

Regrets::Regrets(const Examples &examples)
    : examples(&examples),
      sums(examples.variants.size() * examples.variant_sets.size()) {}

void Regrets::add(const Example &example, double sign) {
  const std::vector<std::size_t> &set =
      examples->variant_sets[example.variant_set];
  const double weight = sign * example.weight;
  for (std::size_t place = 0; place < set.size(); ++place) {
    Sum &sum = sums[(set[place] * examples->variant_sets.size()) +
                    example.variant_set];
    const double regret = example.regrets[place];
    sum.weight += weight;
    sum.regret += weight * regret;
    sum.bounded += weight * regret / (1 + regret);
  }
}

const Regrets::Sum &Regrets::sum_of(std::size_t variant,
                                    std::size_t set) const {
  return sums[(variant * examples->variant_sets.size()) + set];
}

Regrets::Sum Regrets::over_sets(std::size_t variant,
                                const Picks &choices) const {
  Sum total;
  for (std::size_t set = 0; set < examples->variant_sets.size(); ++set) {
    const Sum &sum = sum_of(variant, set);
    if (sum.weight > no_weight && (choices.empty() || !choices[set])) {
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
    if (const Sum sum = over_sets(variant, choices);
        sum.weight > 0 && sum.regret / sum.weight < least) {
      least = sum.regret / sum.weight;
      best = variant;
    }
  return best;
}

/// Each next variant is the best for the sets that lack all before it.
Regrets::Picks Regrets::choose() const {
  Picks choices(examples->variant_sets.size());
  while (const auto variant = next_choice(choices))
    for (std::size_t set = 0; set < choices.size(); ++set)
      if (!choices[set] && sum_of(*variant, set).weight > no_weight)
        choices[set] = variant;
  return choices;
}

double Regrets::loss() const {
  const Picks choices = choose();
  double total = 0;
  for (std::size_t set = 0; set < choices.size(); ++set)
    if (const auto choice = choices[set])
      total += sum_of(*choice, set).regret;
  return total;
}

std::vector<runtime::RankedVariant> Regrets::ranking() const {
  std::vector<std::pair<double, std::size_t>> waiting;
  for (std::size_t variant = 0; variant < examples->variants.size(); ++variant)
    if (const Sum sum = over_sets(variant, {}); sum.weight > 0)
      waiting.emplace_back(1 + (sum.regret / sum.weight), variant);
  std::sort(waiting.begin(), waiting.end());

  // By cost, but none before the choice of a set that holds it.
  Picks pending = choose();
  const auto may_go_next = [&](const std::pair<double, std::size_t> &entry) {
    for (std::size_t set = 0; set < pending.size(); ++set)
      if (pending[set].value_or(entry.second) != entry.second &&
          sum_of(entry.second, set).weight > no_weight)
        return false;
    return true;
  };
  std::vector<runtime::RankedVariant> ranking;
  while (!waiting.empty()) {
    const auto next = std::find_if(waiting.begin(), waiting.end(), may_go_next);
    ranking.push_back({examples->variants[next->second], next->first});
    for (std::optional<std::size_t> &choice : pending)
      if (choice == next->second)
        choice.reset();
    waiting.erase(next);
  }
  return ranking;
}

double Regrets::purity() const {
  double total = 0;
  for (std::size_t variant = 0; variant < examples->variants.size(); ++variant)
    if (const Sum sum = over_sets(variant, {}); sum.weight > 0)
      total += sum.bounded * sum.bounded / sum.weight;
  return total / static_cast<double>(examples->variants.size());
}

} // namespace apollo::tune
