#include "tuning/search/playoff.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_rounds = 9;
constexpr std::size_t fewest_rounds_of_proof = 4;
constexpr std::size_t rounds_for_each_excused_loss = 6;
/// One that is this far behind in each of n rounds, over n, is out.
constexpr double clear_lag = 0.3;

/// Leaves out a quarter at each end, as disturbances do not average out.
double middle_mean(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const auto count = static_cast<std::ptrdiff_t>(values.size());
  const std::ptrdiff_t ends = (count + 1) / 4;
  return std::accumulate(values.begin() + ends, values.end() - ends, 0.0) /
         static_cast<double>(count - (2 * ends));
}

double low_median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[(values.size() - 1) / 2];
}

} // namespace

Playoff::Playoff(Batch field, std::size_t budget, std::optional<Holder> holder)
    : field(std::move(field)), budget(budget), holder(holder) {}

Batch Playoff::plan() const {
  if (rounds > 0 && (field.size() < 2 || rounds == most_rounds))
    return {};
  const bool is_unproven =
      rounds > 0 && winner() != field.front() && is_ahead_of_holder(field[0]);
  if (rounds > 0 && budget < field.size() && !is_unproven)
    return {};
  // Turns are reversed each round, which evens out a steady trend.
  Batch order = field;
  std::sort(order.begin(), order.end());
  if (rounds % 2 == 1)
    std::reverse(order.begin(), order.end());
  return order;
}

void Playoff::tell(const std::vector<double> &costs) {
  const Batch order = plan();
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (std::isfinite(costs[i])) {
      results[order[i]].push_back(std::log(costs[i]));
    } else {
      results.erase(order[i]);
      field.erase(std::find(field.begin(), field.end(), order[i]));
    }
  }
  budget -= std::min(budget, order.size());
  ++rounds;
  if (field.empty())
    return;
  rank();
  eliminate();
}

std::optional<std::size_t> Playoff::winner() const {
  if (field.empty())
    return std::nullopt;
  if (!holder || !has_holder())
    return field.front();
  if (rounds >= fewest_rounds_of_proof)
    for (const std::size_t contender : field)
      if (is_ahead_of_holder(contender) &&
          rounds_lost_to_holder(contender) <=
              rounds / rounds_for_each_excused_loss)
        return contender;
  return holder->alternative;
}

double Playoff::winning_cost() const {
  return std::exp(low_median(results.at(winner().value_or(0))));
}

std::map<std::size_t, double> Playoff::ratios() const {
  std::map<std::size_t, double> all;
  if (const auto best = winner())
    for (const auto &[contender, costs] : results)
      all[contender] = std::exp(middle_mean(leads(*best, contender)));
  return all;
}

/// By how much `one` was faster, in each round that both took part in.
std::vector<double> Playoff::leads(std::size_t one, std::size_t other) const {
  const auto &own = results.at(one);
  std::vector<double> differences = results.at(other);
  differences.resize(std::min(differences.size(), own.size()));
  for (std::size_t round = 0; round < differences.size(); ++round)
    differences[round] -= own[round];
  return differences;
}

std::size_t Playoff::rounds_lost_to_holder(std::size_t contender) const {
  if (!holder || !has_holder())
    return 0;
  const auto all = leads(contender, holder->alternative);
  return std::count_if(all.begin(), all.end(),
                       [](double lead) { return lead < 0; });
}

bool Playoff::is_holder(std::size_t contender) const {
  return holder && holder->alternative == contender;
}

bool Playoff::has_holder() const {
  return std::any_of(field.begin(), field.end(),
                     [&](std::size_t other) { return is_holder(other); });
}

bool Playoff::is_ahead_of_holder(std::size_t contender) const {
  return holder &&
         middle_mean(leads(contender, holder->alternative)) > holder->margin;
}

void Playoff::rank() {
  std::vector<double> levels(rounds);
  for (std::size_t round = 0; round < rounds; ++round) {
    std::vector<double> all;
    all.reserve(field.size());
    for (const std::size_t contender : field)
      all.push_back(results[contender][round]);
    levels[round] = low_median(std::move(all));
  }
  std::vector<std::pair<double, std::size_t>> scores;
  for (const std::size_t contender : field) {
    std::vector<double> lags = results[contender];
    for (std::size_t round = 0; round < rounds; ++round)
      lags[round] -= levels[round];
    // Of two results, the worse may be a disturbance.
    scores.emplace_back(rounds == 2 ? low_median(lags) : middle_mean(lags),
                        contender);
  }
  std::sort(scores.begin(), scores.end());
  for (std::size_t i = 0; i < field.size(); ++i)
    field[i] = scores[i].second;
}

void Playoff::eliminate() {
  const auto is_out = [&](std::size_t contender) {
    const auto lags = leads(field.front(), contender);
    if (*std::min_element(lags.begin(), lags.end()) >
        clear_lag / static_cast<double>(rounds))
      return !is_holder(contender) || rounds >= fewest_rounds_of_proof;
    return rounds_lost_to_holder(contender) >
           most_rounds / rounds_for_each_excused_loss;
  };
  // Each round leaves most of the budget to the later ones.
  const std::size_t seats = std::max<std::size_t>(2, budget * 2 / 5);
  Batch left;
  for (const std::size_t contender : field)
    if (!is_out(contender) && (left.size() < seats || is_holder(contender)))
      left.push_back(contender);
  field = std::move(left);
}

} // namespace apollo::runtime
