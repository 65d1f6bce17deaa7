#include "search/command_tuner.hpp"

#include "store/text.hpp"
#include "train/containers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace apollo::tune {
namespace {

/// The searches by attribute keep half of these for their last round.
constexpr std::size_t min_measurements = 20;

// A search minimises costs above zero, and judges them by their ratios. So
// negative numbers, zero and positive numbers each get a band of such costs, in
// that order, within which ratios are kept.
constexpr double max_magnitude = 0x1p96;
constexpr double cost_of_zero = 0x1p100;
constexpr double positive_band = 0x1p200;

double to_search_cost(double number) {
  if (number == 0)
    return cost_of_zero;
  const double magnitude =
      std::clamp(std::abs(number), 1 / max_magnitude, max_magnitude);
  return number < 0 ? 1 / magnitude : magnitude * positive_band;
}

double from_search_cost(double cost) {
  if (cost > 2 * cost_of_zero)
    return cost / positive_band;
  return cost > 2 * max_magnitude ? 0 : -1 / cost;
}

runtime::SearchTerms search_terms(const TunerSettings &settings) {
  runtime::SearchTerms terms;
  terms.has_cold_runs = false;
  if (!settings.budget)
    return terms;
  const bool is_brute = settings.method == runtime::SearchMethod::brute_force;
  const std::size_t fewest =
      settings.repeats * (is_brute ? 1 : min_measurements);
  if (*settings.budget < fewest)
    throw std::invalid_argument("this search needs a budget of at least " +
                                std::to_string(fewest) + " runs");
  terms.budget = *settings.budget / settings.repeats;
  return terms;
}

} // namespace

CommandTuner::CommandTuner(const runtime::Space &space,
                           const TunerSettings &settings)
    : chosen(settings), search(space, settings.method, search_terms(settings)) {
}

std::optional<std::size_t> CommandTuner::ask() const {
  // A search would outrun its budget for as long as everything fails.
  if (chosen.budget && run_count >= *chosen.budget)
    return std::nullopt;
  return search.ask();
}

void CommandTuner::tell(const RunOutcome &outcome) {
  const auto combination = search.ask();
  if (!combination)
    return;
  ++run_count;
  std::vector<double> &costs = tried[*combination];
  if (outcome.kind != RunOutcome::Kind::measured) {
    causes[*combination] = outcome.cause;
    repeated.clear();
    search.tell(std::numeric_limits<double>::infinity());
    return;
  }
  costs.push_back(outcome.number);
  repeated.push_back(chosen.maximises ? -outcome.number : outcome.number);
  if (repeated.size() == chosen.repeats)
    search.tell(to_search_cost(median(std::exchange(repeated, {}))));
}

std::size_t CommandTuner::runs_left() const {
  return std::max(search.runs_left() * chosen.repeats, repeated.size()) -
         repeated.size();
}

std::vector<RankedCombination> CommandTuner::ranking() const {
  const double sign = chosen.maximises ? -1 : 1;
  std::vector<RankedCombination> result;
  for (const std::size_t combination : search.evidence().ranking()) {
    const std::vector<double> &costs = tried.at(combination);
    const auto [lowest, highest] =
        std::minmax_element(costs.begin(), costs.end());
    const double mean =
        sign * from_search_cost(search.evidence().cost(combination));
    const double cost =
        std::clamp(runtime::round_to_digits(mean, 14), *lowest, *highest);
    const double best = result.empty() ? cost : result.front().cost;
    const double loss =
        cost == best ? 0 : sign * (cost - best) / std::abs(best);
    result.push_back({combination, cost, runtime::round_to_digits(loss, 12),
                      costs.size(), *lowest, *highest});
  }
  return result;
}

} // namespace apollo::tune
