#include "mpi/tuning/region_planner.hpp"

#include <algorithm>
#include <numeric>

namespace apollo::mpi::detail {
namespace {

constexpr std::uint64_t region_visit = 3;
constexpr std::uint64_t region_probe = 5;
constexpr std::size_t visits_for_each_combination = 3;
constexpr std::size_t visits_for_final_rounds = 6;
constexpr double margin_over_best = 0.01;
constexpr std::size_t most_passes = 3;
constexpr std::size_t most_pair_moves = 12;

} // namespace

RegionPlanner::RegionPlanner(std::vector<Shortlist> lists)
    : shortlists(std::move(lists)), ratios(shortlists.size()) {
  for (const Shortlist &shortlist : shortlists)
    best.push_back(shortlist.front().alternative);
}

Plan RegionPlanner::first() { return measure_best(Stage::probe); }

Plan RegionPlanner::next(const Outcome &outcome) {
  if (stage == Stage::race) {
    race->tell(outcome.costs);
    return next_round();
  }
  if (stage == Stage::settled)
    return measure_best(Stage::check);
  cost = outcome.costs.front();
  if (stage == Stage::check && !interval.has_drifted(cost))
    return stay_settled();
  is_synchronised = needs_barriers(outcome.pause, cost);
  steps = 0;
  steps_without_gain = 0;
  return start_step();
}

Plan RegionPlanner::start_step() {
  const std::size_t varied = steps % (best.size() + 1);
  contenders = {best};
  if (varied < best.size()) {
    Combination moved = best;
    for (const Listed &listed : shortlists[varied]) {
      moved[varied] = listed.alternative;
      add_contender(moved);
    }
  } else {
    add_alike_moves();
    add_pair_moves();
  }
  runtime::Batch numbers(contenders.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  race = std::make_unique<runtime::Rounds>(
      numbers,
      (visits_for_each_combination * contenders.size()) +
          visits_for_final_rounds,
      runtime::Rounds::with_incumbent(margin_over_best));
  return next_round();
}

Plan RegionPlanner::next_round() {
  stage = Stage::race;
  Plan plan{{}, region_visit, {best}, true, is_synchronised};
  for (const std::size_t number : race->ask())
    plan.visits.push_back(contenders[number]);
  return plan.visits.empty() ? end_step() : plan;
}

Plan RegionPlanner::end_step() {
  const std::size_t steps_in_pass = best.size() + 1;
  if (const std::size_t varied = steps % steps_in_pass; varied < best.size())
    for (const auto &[number, ratio] : race->ratios())
      ratios[varied][contenders[number][varied]] = ratio;
  const std::size_t winner = race->winner().value_or(0);
  steps_without_gain = winner == 0 ? steps_without_gain + 1 : 1;
  best = contenders[winner];
  cost = race->winning_cost();
  if (++steps < most_passes * steps_in_pass &&
      steps_without_gain < steps_in_pass)
    return start_step();
  interval.settle(best, cost);
  return stay_settled();
}

Plan RegionPlanner::stay_settled() {
  stage = Stage::settled;
  return settled_plan(best, interval.calls(0));
}

Plan RegionPlanner::measure_best(Stage purpose) {
  stage = purpose;
  const bool is_settled = purpose == Stage::check;
  return {{best}, region_probe, {best}, true, is_synchronised, is_settled};
}

/// All that have an implementation of some name run that one.
void RegionPlanner::add_alike_moves() {
  std::map<std::string, std::pair<Combination, int>> moves;
  for (std::size_t i = 0; i < best.size(); ++i)
    for (const Listed &listed : shortlists[i]) {
      auto &[moved, changes] =
          moves.try_emplace(listed.name, best, 0).first->second;
      moved[i] = listed.alternative;
      changes += listed.alternative != best[i] ? 1 : 0;
    }
  for (const auto &[name, move] : moves)
    if (move.second > 1)
      add_contender(move.first);
}

/// Two change at once, each to what lost least when it changed alone.
void RegionPlanner::add_pair_moves() {
  struct Change {
    std::size_t operation;
    std::size_t alternative;
    double ratio;
  };
  std::vector<Change> changes;
  for (std::size_t i = 0; i < best.size(); ++i)
    for (const auto &[alternative, ratio] : ratios[i])
      if (alternative != best[i])
        changes.push_back({i, alternative, ratio});

  std::vector<std::pair<double, Combination>> moves;
  for (const Change &one : changes)
    for (const Change &other : changes)
      if (one.operation < other.operation) {
        Combination moved = best;
        moved[one.operation] = one.alternative;
        moved[other.operation] = other.alternative;
        moves.emplace_back(one.ratio * other.ratio, std::move(moved));
      }
  std::sort(moves.begin(), moves.end());
  moves.resize(std::min(moves.size(), most_pair_moves));
  for (const auto &[ratio, moved] : moves)
    add_contender(moved);
}

void RegionPlanner::add_contender(const Combination &combination) {
  if (std::count(contenders.begin(), contenders.end(), combination) == 0)
    contenders.push_back(combination);
}

} // namespace apollo::mpi::detail
