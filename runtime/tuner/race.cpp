#include "tuner/race.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

// The first run after a switch finds cold caches and sleeping threads.
constexpr unsigned runs_per_turn = 2;
constexpr unsigned runs_per_heat = 3 * runs_per_turn;
constexpr double clearly_slower = 1.5;
constexpr double clearly_faster = 0.97;
// A first rematch costs about 1/patience of the time before it.
constexpr double patience = 50;
constexpr double shortest_rest = 32;
constexpr unsigned most_doublings = 6;
constexpr double longest_rest = 1e12;

} // namespace

void Race::set_floor(std::size_t alternative, double cost) {
  entrants[alternative].floor = cost;
}

void Race::expect_handicap(std::size_t alternative, double ratio) {
  Entrant &entrant = entrants[alternative];
  if (entrant.standing == Standing::contending && ratio > clearly_slower)
    rest(entrant, ratio);
}

void Race::withdraw(std::size_t alternative) {
  Entrant &gone = entrants[alternative];
  const bool was_favourite =
      leading == alternative || gone.standing == Standing::contending;
  gone.standing = Standing::withdrawn;
  gone.samples.clear();
  if (leading == alternative)
    leading.reset();
  elect_leader();
  if (leading && !was_favourite)
    return;
  // The others may be resting only because of it.
  for (Entrant &entrant : entrants)
    if (entrant.standing == Standing::resting)
      entrant.standing = Standing::contending;
}

std::size_t Race::next() {
  if (is_settled())
    call_rematches();
  drop_losers();

  std::optional<std::size_t> chosen;
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    if (entrants[i].standing != Standing::contending)
      continue;
    if (entrants[i].trials % runs_per_turn != 0)
      return i;
    if (!chosen || entrants[i].trials < entrants[*chosen].trials)
      chosen = i;
  }
  return chosen.value_or(leading.value_or(0));
}

void Race::record(std::size_t alternative, double cost) {
  Entrant &entrant = entrants[alternative];
  if (entrant.standing == Standing::withdrawn)
    return;
  ++clock;
  // One sample a turn: if cold runs counted, they could be the majority.
  if (entrant.trials % runs_per_turn == 0)
    entrant.samples.add(cost);
  else
    entrant.samples.lower_latest(cost);
  if (entrant.standing == Standing::contending)
    ++entrant.trials;

  const auto former = leading;
  elect_leader();
  // A leader that falls behind a clear loser may only have met a few outliers.
  if (former && leading && leading != former &&
      entrants[*former].standing == Standing::resting &&
      entrants[*leading].handicap > clearly_slower)
    call_rematch(entrants[*former]);
  drop_losers();
}

bool Race::is_settled() const {
  return leading &&
         std::none_of(entrants.begin(), entrants.end(), [](const Entrant &e) {
           return e.standing == Standing::contending;
         });
}

std::optional<double> Race::cost(std::size_t alternative) const {
  const Samples &samples = entrants[alternative].samples;
  return samples.empty() ? std::nullopt : std::optional(samples.typical());
}

double Race::handicap(std::size_t alternative) const {
  return leading == alternative ? 1 : entrants[alternative].handicap;
}

void Race::rest(Entrant &entrant, double ratio) const {
  const double lost_runs =
      std::max(entrant.trials, runs_per_turn) * (ratio - 1);
  // One bad heat must not keep a winner out for long.
  const double runs =
      entrant.won_last_heat
          ? shortest_rest
          : std::clamp(patience * lost_runs, shortest_rest, longest_rest);
  entrant.rematch_at = clock + (static_cast<std::uint64_t>(runs)
                                << std::min(entrant.defeats, most_doublings));
  entrant.standing = Standing::resting;
  entrant.handicap = ratio;
  entrant.trials = 0;
  entrant.won_last_heat = leading && &entrant == &entrants[*leading];
  entrant.defeats = entrant.won_last_heat ? 0 : entrant.defeats + 1;
}

void Race::elect_leader() {
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    const Samples &samples = entrants[i].samples;
    if (!samples.empty() &&
        (!leading || samples.typical() <
                         clearly_faster * entrants[*leading].samples.typical()))
      leading = i;
  }
}

void Race::drop_losers() {
  if (!leading)
    return;
  Entrant &front = entrants[*leading];
  const double best = front.samples.typical();
  bool is_contested = false;
  for (Entrant &entrant : entrants) {
    if (&entrant == &front || entrant.standing != Standing::contending)
      continue;
    const bool ended_turn =
        entrant.trials > 0 && entrant.trials % runs_per_turn == 0;
    if (entrant.floor > best && entrant.trials == 0)
      rest(entrant, entrant.floor / best);
    else if (ended_turn && (entrant.trials >= runs_per_heat ||
                            entrant.samples.lowest() > clearly_slower * best))
      rest(entrant, entrant.samples.typical() / best);
    else
      is_contested = true;
  }
  if (front.standing == Standing::contending && front.trials >= runs_per_turn &&
      (!is_contested || front.trials >= runs_per_heat))
    rest(front, 1);
}

void Race::call_rematches() {
  for (std::size_t i = 0; i < entrants.size(); ++i)
    if (leading != i && entrants[i].standing == Standing::resting &&
        clock >= entrants[i].rematch_at)
      call_rematch(entrants[i]);
}

void Race::call_rematch(Entrant &challenger) {
  challenger.standing = Standing::contending;
  challenger.samples.clear();
  // The leader runs too, so that both meet the same conditions.
  if (leading)
    entrants[*leading].standing = Standing::contending;
}

} // namespace apollo::runtime
