#include "tuning/race.hpp"

namespace apollo::runtime {

void Race::record(std::size_t alternative, double ratio) {
  Standing &timed = standings[alternative];
  if (timed.is_stale)
    timed.ratios.clear();
  timed.is_stale = false;
  timed.ratios.add(ratio);
  if (alternative == leading)
    return;
  // After two clear wins, a narrow one is noise and no defeat.
  timed.wins.add(ratio);
  if (ratio >= 1 || timed.wins.upper_median() >= rules.winning_ratio) {
    timed.wins.clear();
    ++timed.defeats;
  }
}

bool Race::has_earned_lead(std::size_t alternative) const {
  return rules.wins_to_lead == 0
             ? ratio(alternative) < 1
             : standings[alternative].wins.size() >= rules.wins_to_lead;
}

void Race::promote(std::size_t alternative) {
  Standing &winner = standings[alternative];
  double its_ratio = winner.ratios.typical();
  if (rules.wins_to_lead != 0) {
    // It was picked for being fast, so its narrower wins are the truer ones.
    its_ratio = winner.wins.upper_median();
    winner = {};
  }
  if (standings[leading].ratios.empty())
    standings[leading].ratios.add(1);
  for (Standing &other : standings) {
    other.ratios.scale(1 / its_ratio);
    other.wins.clear();
  }
  leading = alternative;
}

void Race::assume(std::size_t alternative, double ratio, unsigned defeats) {
  Standing &other = standings[alternative];
  if (alternative == leading || other.is_withdrawn)
    return;
  other = {};
  other.ratios.add(ratio);
  other.defeats = defeats;
}

void Race::note_drift(double slowdown) {
  for (std::size_t i = 0; i < standings.size(); ++i) {
    standings[i].ratios.scale(1 / slowdown);
    mark_stale(i);
    if (standings[i].is_stale && ratio(i) < far_worse)
      standings[i].defeats = 0;
  }
}

void Race::withdraw(std::size_t alternative, std::size_t successor) {
  standings[alternative] = {};
  standings[alternative].is_withdrawn = true;
  if (alternative != leading)
    return;
  // The others were compared with it.
  for (Standing &other : standings)
    if (!other.is_withdrawn)
      other = {};
  leading = successor;
}

} // namespace apollo::runtime
