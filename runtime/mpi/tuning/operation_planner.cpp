#include "mpi/tuning/operation_planner.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace apollo::mpi::detail {
namespace {

using runtime::Batch;

constexpr std::uint64_t calls_for_search = 148;
constexpr std::uint64_t calls_for_screening = 84;
constexpr std::uint64_t probing_visit = 4;
constexpr std::uint64_t screening_visit = 3;
constexpr std::uint64_t race_visit = 4;
constexpr std::uint64_t longest_visit = 16;
constexpr double seconds_for_long_visit = 100e-6;
constexpr std::size_t screened_together = 8;
constexpr std::size_t most_finalists = 6;
constexpr double finalist_factor = 1.5;
constexpr double margin_over_incumbent = 0.03;
constexpr std::size_t most_challengers = 2;
constexpr std::size_t most_rivals_in_region = 7;
constexpr std::size_t visits_for_challenge = 16;
constexpr double penalty_for_lost_challenge = 1.2;
/// Of the settled calls so far.
constexpr double share_for_rivals = 0.004;

std::vector<runtime::Point> points_of(const Subject &subject) {
  std::map<std::string, std::size_t> numbers;
  std::size_t attributes = 0;
  for (const Alternative &alternative : subject.alternatives)
    attributes = std::max(attributes, alternative.attributes.size());
  std::vector<runtime::Point> points;
  for (const Alternative &alternative : subject.alternatives) {
    std::vector<std::string> values = alternative.attributes;
    values.resize(attributes);
    runtime::Point &point = points.emplace_back();
    for (const std::string &value : values)
      point.push_back(numbers.emplace(value, numbers.size()).first->second);
  }
  return points;
}

/// What has been measured before also says something about the rest.
std::vector<double> informed_guesses(const std::vector<runtime::Point> &points,
                                     const Findings &known) {
  constexpr double unavailable = 1e9;
  std::vector<double> guesses;
  guesses.reserve(points.size());
  for (const Findings::Entry &entry : known.entries)
    guesses.push_back(std::min(entry.ratio, unavailable));
  runtime::Screening earlier(points, guesses);
  for (std::size_t i = 0; i < points.size(); ++i)
    if (known.entries[i].is_measured && std::isfinite(known.entries[i].ratio))
      earlier.tell(i, guesses[i]);
  for (std::size_t i = 0; i < points.size(); ++i)
    guesses[i] = earlier.cost(i);
  return guesses;
}

} // namespace

OperationPlanner::OperationPlanner(const Subject &subject, Findings start,
                                   Learnt learnt)
    : subject(subject), known(std::move(start)), learnt(std::move(learnt)),
      challenges_lost(known.entries.size()) {}

Plan OperationPlanner::first() {
  return known.is_trusted ? stay_settled() : probe();
}

Plan OperationPlanner::next(const Outcome &outcome) {
  work = outcome.work;
  set_up += outcome.set_up;
  for (std::size_t i = 0; i < running.size(); ++i)
    if (!std::isfinite(outcome.costs[i]))
      known.entries[running[i]].ratio = HUGE_VAL;

  if (screening) {
    for (std::size_t i = 0; i < running.size(); ++i)
      screening->tell(running[i], outcome.costs[i]);
    return screen();
  }
  if (race) {
    race->tell(outcome.costs);
    return next_round();
  }
  const bool was_probing = std::exchange(is_probing, false);
  if (!is_available(known.winner))
    return start_search();
  return was_probing ? after_probe(outcome) : probe();
}

Batch OperationPlanner::shortlist() const {
  Batch closest = runtime::cheapest_first(
      known.rivals_below(runtime::far_worse),
      [&](auto i) { return known.entries[i].ratio; }, most_rivals_in_region);
  closest.insert(closest.begin(), known.winner);
  return closest;
}

Plan OperationPlanner::probe() {
  is_probing = true;
  is_synchronised = false;
  Batch batch{known.winner};
  double cheapest = affordable_ratio();
  for (std::size_t i = 0; i < known.entries.size(); ++i)
    if (!known.entries[i].is_measured && known.entries[i].ratio < cheapest) {
      cheapest = known.entries[i].ratio;
      batch = {known.winner, i};
    }
  return measure(batch, probing_visit);
}

Plan OperationPlanner::after_probe(const Outcome &outcome) {
  pause = outcome.pause;
  is_synchronised = needs_barriers(pause, outcome.costs.front() * work);
  if (running.size() > 1)
    known.entries[running[1]] = {outcome.costs[1] / outcome.costs[0], true};
  return known.is_trusted ? start_challenge() : start_search();
}

Plan OperationPlanner::start_search() {
  known.is_trusted = false;
  search_calls = probing_visit;
  const std::vector<runtime::Point> points = points_of(subject);
  std::vector<double> guesses = informed_guesses(points, known);
  favourite =
      std::min_element(guesses.begin(), guesses.end()) - guesses.begin();
  screening = std::make_unique<runtime::Screening>(points, std::move(guesses));
  for (std::size_t i = 0; i < known.entries.size(); ++i)
    if (!is_available(i))
      screening->tell(i, HUGE_VAL);
  if (!is_available(known.winner))
    known.winner = subject.usual;
  return screen();
}

Plan OperationPlanner::screen() {
  const Batch best = finalists();
  if (!best.empty())
    known.winner = best.front();
  const std::uint64_t calls_left =
      calls_for_screening - std::min(search_calls, calls_for_screening);
  const std::size_t most =
      best.empty() ? screened_together
                   : std::min(screened_together, calls_left / screening_visit);
  Batch batch = screening->plan(most);
  // One disturbance must not put out the one that was expected to win.
  if (batch.empty() && favourite && is_available(*favourite) &&
      std::count(best.begin(), best.end(), *favourite) == 0) {
    batch = {*favourite};
    favourite.reset();
  }
  if (batch.empty())
    return start_race();
  Plan plan = measure(batch, screening_visit);
  for (const std::size_t finalist : best)
    plan.kept.push_back({finalist});
  return plan;
}

Batch OperationPlanner::finalists() const {
  Batch best;
  for (const std::size_t alternative : screening->ranking())
    if (best.size() < 2 ||
        (best.size() < most_finalists &&
         screening->cost(alternative) <
             finalist_factor * screening->cost(best.front())))
      best.push_back(alternative);
  return best;
}

Plan OperationPlanner::start_race() {
  Batch contenders = finalists();
  if (contenders.empty())
    return {};
  // What was passed over for its earlier cost stays known to be slow.
  for (std::size_t i = 0; i < known.entries.size(); ++i)
    known.entries[i] = {
        screening->cost(i) / screening->cost(contenders.front()),
        screening->is_measured(i) || known.entries[i].is_measured};
  const runtime::Race::Rules rules = put_incumbent_first(contenders);
  calls_per_visit = race_visit;
  const std::uint64_t calls_left =
      calls_for_search - std::min(search_calls, calls_for_search);
  race = std::make_unique<runtime::Rounds>(
      contenders, contenders.size() + (calls_left / calls_per_visit), rules);
  // The screening counts as the first round.
  std::vector<double> costs;
  for (const std::size_t finalist : race->ask())
    costs.push_back(screening->cost(finalist));
  race->tell(costs);
  screening.reset();
  return next_round();
}

Plan OperationPlanner::start_challenge() {
  const auto expected_ratio = [&](std::size_t i) {
    return known.entries[i].ratio *
           std::pow(penalty_for_lost_challenge, challenges_lost[i]);
  };
  Batch contenders{known.winner};
  for (const std::size_t rival :
       runtime::cheapest_first(known.rivals_below(affordable_ratio()),
                               expected_ratio, most_challengers)) {
    contenders.push_back(rival);
    ++challenges_lost[rival];
  }
  const runtime::Race::Rules rules = put_incumbent_first(contenders);
  calls_per_visit = static_cast<std::uint64_t>(std::clamp<double>(
      seconds_for_long_visit / (known.cost * work), race_visit, longest_visit));
  race = std::make_unique<runtime::Rounds>(contenders, visits_for_challenge,
                                           rules);
  return next_round();
}

/// The incumbent is the usual one if ties go to it, or else a trusted winner.
runtime::Race::Rules
OperationPlanner::put_incumbent_first(Batch &contenders) const {
  const bool is_usual = subject.ties_go_to_usual && is_available(subject.usual);
  if (!is_usual && !known.is_trusted)
    return runtime::Rounds::no_incumbent;
  const std::size_t incumbent = is_usual ? subject.usual : known.winner;
  contenders.erase(std::remove(contenders.begin(), contenders.end(), incumbent),
                   contenders.end());
  contenders.insert(contenders.begin(), incumbent);
  return runtime::Rounds::with_incumbent(margin_over_incumbent);
}

Plan OperationPlanner::next_round() {
  const Batch round = race->ask();
  return round.empty() ? conclude() : measure(round, calls_per_visit);
}

Plan OperationPlanner::conclude() {
  const auto ended = std::move(race);
  const auto winner = ended->winner();
  if (!winner)
    return start_search();
  const auto ratios = ended->ratios();
  if (const auto former = ratios.find(known.winner); former != ratios.end())
    for (Findings::Entry &entry : known.entries)
      entry.ratio *= former->second;
  for (const auto &[alternative, ratio] : ratios)
    known.entries[alternative] = {ratio, true};

  const bool is_unchanged = *winner == known.winner;
  known.winner = *winner;
  known.cost = ended->winning_cost();
  if (known.is_trusted && interval.has_drifted(known.cost))
    return start_search();
  if (!known.is_trusted || !is_unchanged) {
    interval.settle({known.winner}, known.cost);
    known.is_trusted = true;
    learnt(known);
  }
  return stay_settled();
}

Plan OperationPlanner::stay_settled() {
  running = {known.winner};
  const std::uint64_t calls =
      interval.calls(std::exchange(set_up, 0) / ((known.cost * work) + pause));
  settled_calls += calls;
  return settled_plan(running, calls);
}

Plan OperationPlanner::measure(const Batch &batch, std::uint64_t calls) {
  running = batch;
  search_calls += calls * batch.size();
  const Combination best{known.winner};
  Plan plan{{}, calls, {best}, true, is_synchronised, known.is_trusted};
  for (const std::size_t alternative : batch)
    plan.visits.push_back({alternative});
  return plan;
}

/// How slow an alternative may be for a check to try it.
double OperationPlanner::affordable_ratio() const {
  return share_for_rivals * static_cast<double>(settled_calls) / probing_visit;
}

bool OperationPlanner::is_available(std::size_t alternative) const {
  return std::isfinite(known.entries[alternative].ratio);
}

} // namespace apollo::mpi::detail
