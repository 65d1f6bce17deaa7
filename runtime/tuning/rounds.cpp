#include "tuning/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_rounds = 9;
/// One that is this far behind the best in each of n rounds, over n, is out.
constexpr double clear_lag = 0.3;

} // namespace

Rounds::Rounds(const Batch &contenders, std::size_t budget, Race::Rules rules)
    : rules(rules),
      race(*std::max_element(contenders.begin(), contenders.end()) + 1,
           contenders.front(), rules),
      contenders(contenders), budget(budget) {}

Batch Rounds::ask() const {
  if (rounds > 0 && (contenders.size() < 2 || rounds == most_rounds ||
                     (budget < contenders.size() &&
                      race.ratio(contenders.front()) >= rules.winning_ratio)))
    return {};
  // The order is reversed each round, which evens out a steady trend.
  Batch order = contenders;
  std::sort(order.begin(), order.end());
  if (rounds % 2 == 1)
    std::reverse(order.begin(), order.end());
  return order;
}

void Rounds::tell(const std::vector<double> &costs) {
  const Batch order = ask();
  budget -= std::min(budget, order.size());
  ++rounds;
  std::map<std::size_t, double> round;
  for (std::size_t i = 0; i < order.size(); ++i)
    if (std::isfinite(costs[i]))
      round[order[i]] = costs[i];
    else
      withdraw(order[i]);
  if (round.empty())
    return;

  for (const auto &[contender, cost] : round) {
    costs_of[contender].add(cost);
    race.record(contender, cost / round.at(race.leader()));
  }
  contenders =
      cheapest_first(contenders, [&](auto i) { return race.ratio(i); });
  const auto proven = std::find_if(
      contenders.begin(), contenders.end(),
      [&](std::size_t contender) { return race.has_earned_lead(contender); });
  if (proven != contenders.end())
    race.promote(*proven);
  eliminate();
}

std::optional<std::size_t> Rounds::winner() const {
  return contenders.empty() ? std::nullopt : std::optional(race.leader());
}

std::map<std::size_t, double> Rounds::ratios() const {
  std::map<std::size_t, double> all;
  for (const auto &[contender, costs] : costs_of)
    if (contender == winner() || !race.standing(contender).ratios.empty())
      all[contender] = race.ratio(contender);
  return all;
}

void Rounds::withdraw(std::size_t failed) {
  contenders.erase(std::find(contenders.begin(), contenders.end(), failed));
  race.withdraw(failed, contenders.empty() ? failed : contenders.front());
}

void Rounds::eliminate() {
  const double limit = race.ratio(contenders.front()) *
                       std::exp(clear_lag / static_cast<double>(rounds));
  const auto is_out = [&](std::size_t contender) {
    const Race::Standing &standing = race.standing(contender);
    return standing.ratios.lowest() > limit ||
           (rules.wins_to_lead != 0 && standing.defeats > 1 &&
            race.ratio(contender) >= rules.winning_ratio);
  };
  // Each round leaves most of the budget to the later ones.
  const std::size_t places = std::max<std::size_t>(2, budget * 2 / 5);
  Batch left;
  for (const std::size_t contender : contenders)
    if (contender == race.leader() ||
        (left.size() < places && !is_out(contender)))
      left.push_back(contender);
  contenders = std::move(left);
}

} // namespace apollo::runtime
