#include "train/examples.hpp"

#include "train/costs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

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

Regrets::Sum Regrets::over_menus(std::size_t variant,
                                 const std::vector<char> &served) const {
  const std::size_t menus = examples->menus.size();
  Sum total;
  for (std::size_t menu = 0; menu < menus; ++menu)
    if (served.empty() || served[menu] == 0) {
      const Sum &sum = sums[(variant * menus) + menu];
      total.weight += sum.weight;
      total.regret += sum.regret;
      total.bounded += sum.bounded;
    }
  return total;
}

/// Each next variant is the best for the menus that lack all before it.
double Regrets::rank(std::vector<std::size_t> *leaders) const {
  const std::size_t menus = examples->menus.size();
  std::vector<char> served(menus);
  for (double loss = 0;;) {
    std::size_t leader = 0;
    Sum least;
    for (std::size_t variant = 0; variant < examples->variants.size();
         ++variant) {
      const Sum sum = over_menus(variant, served);
      if (sum.weight > no_weight &&
          (least.weight == 0 ||
           sum.regret * least.weight < least.regret * sum.weight)) {
        least = sum;
        leader = variant;
      }
    }
    if (least.weight == 0)
      return loss;
    loss += least.regret;
    if (leaders != nullptr)
      leaders->push_back(leader);
    for (std::size_t menu = 0; menu < menus; ++menu)
      if (sums[(leader * menus) + menu].weight >
          no_weight / static_cast<double>(menus))
        served[menu] = 1;
  }
}

double Regrets::loss() const { return rank(nullptr); }

std::vector<runtime::RankedVariant> Regrets::ranking() const {
  std::vector<std::size_t> leaders;
  rank(&leaders);
  std::vector<std::tuple<std::ptrdiff_t, double, std::size_t>> order;
  for (std::size_t variant = 0; variant < examples->variants.size(); ++variant)
    if (const Sum sum = over_menus(variant, {}); sum.weight > no_weight)
      order.emplace_back(std::find(leaders.begin(), leaders.end(), variant) -
                             leaders.begin(),
                         1 + (sum.regret / sum.weight), variant);
  std::sort(order.begin(), order.end());

  std::vector<runtime::RankedVariant> ranking;
  ranking.reserve(order.size());
  for (const auto &[place, cost, variant] : order)
    ranking.push_back({examples->variants[variant], cost});
  return ranking;
}

double Regrets::likeness() const {
  double total = 0;
  for (std::size_t variant = 0; variant < examples->variants.size(); ++variant)
    if (const Sum sum = over_menus(variant, {}); sum.weight > no_weight)
      total += sum.bounded * sum.bounded / sum.weight;
  return total / static_cast<double>(examples->variants.size());
}

} // namespace apollo::tune
