#include "tuning/search/search.hpp"

#include "tuning/search/brute_force.hpp"
#include "tuning/search/descent.hpp"
#include "tuning/search/factorial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr std::size_t alternatives_per_run = 50;
constexpr std::size_t least_budget = 100;
constexpr double cold_factor = 1.15;
constexpr int votes_for_warm = 2;
constexpr int votes_for_cold = 5;
constexpr double least_cost = 1e-30;

/// In runs: 2% of the space, but enough to see each unordered value twice.
std::size_t budget_for(const Space &space, SearchMethod method) {
  if (method == SearchMethod::brute_force)
    return std::numeric_limits<std::size_t>::max();
  std::size_t values = 0;
  for (const Attribute &attribute : space.attributes())
    values += attribute.is_ordered ? std::min(attribute.values, coarse_values)
                                   : attribute.values;
  return std::max(
      {space.size() / alternatives_per_run, least_budget, 5 * values / 2});
}

std::unique_ptr<Strategy> make_strategy(SearchMethod method, const Space &space,
                                        const Measurements &measured,
                                        const std::size_t &budget) {
  if (method == SearchMethod::by_attribute)
    return std::make_unique<Descent>(space, measured, budget);
  if (method == SearchMethod::factorial)
    return std::make_unique<Factorial>(space, measured, budget);
  Batch all(space.size());
  std::iota(all.begin(), all.end(), 0);
  return std::make_unique<BruteForce>(measured, std::move(all));
}

} // namespace

Search::Search(const Space &space, SearchMethod method, SearchTerms terms)
    : measured(space.size()),
      budget(terms.budget.value_or(budget_for(space, method))),
      strategy(make_strategy(method, space, measured, budget)),
      cold_votes(terms.has_cold_runs ? 0 : -votes_for_warm) {
  refill();
}

std::optional<std::size_t> Search::ask() const {
  return queue.empty() ? std::nullopt : std::optional(queue.front());
}

std::size_t Search::runs_left() const {
  const bool is_endless = budget > std::numeric_limits<std::size_t>::max() / 2;
  return is_endless ? queue.size() : budget;
}

void Search::tell(double cost) {
  if (queue.empty())
    return;
  // Runs that are known to be mere warm-ups are free.
  const bool is_free = first_run && cold_votes == votes_for_cold;
  if (budget > 0 && !is_free)
    --budget;
  const std::size_t alternative = queue.front();
  if (!std::isfinite(cost) || cost < 0)
    return withdraw(alternative);

  cost = std::max(cost, least_cost);
  if (first_run) {
    note_warming(*first_run, cost);
    cost = std::min(cost, *first_run);
    first_run.reset();
  } else if (runs_twice() && budget > 0) {
    first_run = cost;
    return;
  }
  measured.add(alternative, cost);
  queue.pop_front();
  refill();
}

void Search::withdraw(std::size_t alternative) {
  if (ask() == alternative)
    first_run.reset();
  measured.withdraw(alternative);
  queue.erase(std::remove(queue.begin(), queue.end(), alternative),
              queue.end());
  refill();
}

/// Alternatives run twice in a row, and the lower cost counts, until it is
/// plain that first runs are no slower.
bool Search::runs_twice() const { return cold_votes > -votes_for_warm; }

void Search::note_warming(double first, double second) {
  // The very first run may be cold for reasons that never return.
  if (std::exchange(has_started, true))
    cold_votes = std::min(cold_votes + (first > cold_factor * second ? 1 : -1),
                          votes_for_cold);
}

void Search::refill() {
  if (budget == 0 && winner()) {
    queue.clear();
  } else if (queue.empty()) {
    const Batch batch = strategy->plan();
    queue.assign(batch.begin(), batch.end());
  }
}

} // namespace apollo::runtime
