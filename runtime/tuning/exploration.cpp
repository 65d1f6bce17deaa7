#include "tuning/exploration.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

constexpr double share_for_trials = 0.01;
/// What the tuner itself takes for a challenger's run and the leader's beside
/// it.
constexpr double seconds_of_comparison = 5e-6;
/// A loser waits for this many times what its trial is likely to lose.
constexpr double patience = 50;
/// Debts from long runs must not stop all trials on short ones.
constexpr double patience_without_budget = 400;
constexpr double fewest_runs_between_trials = 16;
constexpr unsigned most_doublings = 6;
/// One that loses by this at nearby sizes too has hardly been unlucky.
constexpr double clear_handicap = 1.3;
constexpr double more_patience_with_clear_losers = 4;
/// What a trial between equals loses to noise, as a share of one run.
constexpr double least_loss = 0.05;
/// A mere guess may be far off, which is cheaper to learn at a smaller size.
constexpr double least_loss_on_a_guess = 0.5;
/// One surprise must not stop all trials for long.
constexpr double largest_charge = 4;

/// A single trial may have met a busy machine.
double believable_handicap(const Contest::Standing &standing, double usual) {
  constexpr double longest_interruption = 0.02;
  const double handicap = standing.handicaps.typical();
  if (standing.defeats > 1)
    return handicap;
  return std::max(std::min(handicap, Contest::far_worse),
                  handicap - (longest_interruption / usual));
}

/// In runs of the leader.
double rest_after_defeat(unsigned defeats, double handicap, double lost_runs) {
  const unsigned doublings = std::max(defeats, 1U) - 1;
  return std::ldexp(
      std::max(patience * lost_runs, fewest_runs_between_trials),
      static_cast<int>(handicap > Contest::far_worse
                           ? doublings
                           : std::min(doublings, most_doublings)));
}

/// What to expect of a trial. Times are in runs of the leader.
struct Prospect {
  double handicap;
  bool is_backed;
  double loss = 0;
  double rest = 0; ///< From the trial before.
};

/// Nothing if it is not worth a trial at all.
std::optional<Prospect> prospect_of(const Contest::Standing &standing,
                                    double estimate, bool is_informed,
                                    bool is_mere_guess, double usual) {
  const bool is_tried = !standing.handicaps.empty();
  if (!is_tried && estimate > Contest::far_worse)
    return std::nullopt;
  Prospect prospect{is_tried ? believable_handicap(standing, usual) : estimate,
                    is_informed && estimate < Contest::winning_handicap};
  if (prospect.handicap >= Contest::winning_handicap)
    prospect.loss = (usual < shortest_run_that_warms_itself ? 2 : 1) *
                    std::max(prospect.handicap - 1, is_mere_guess && !is_tried
                                                        ? least_loss_on_a_guess
                                                        : least_loss);
  if (prospect.loss > 0 || (is_tried && !standing.has_just_won))
    prospect.loss += 2 * seconds_of_comparison / usual;

  if (is_tried && !standing.has_just_won)
    prospect.rest =
        rest_after_defeat(standing.defeats, prospect.handicap,
                          prospect.loss / (prospect.is_backed ? 4 : 1));
  else if (is_informed)
    prospect.rest = patience * prospect.loss;
  if (is_informed && std::min(estimate, prospect.handicap) > clear_handicap)
    prospect.rest *= more_patience_with_clear_losers;
  return prospect;
}

} // namespace

Exploration::Exploration(const std::vector<CostModel> &guesses)
    : has_run(guesses.size()),
      is_blind(
          std::all_of(guesses.begin(), guesses.end(), [&](CostModel guess) {
            return guess.seconds(1, 1) == guesses.front().seconds(1, 1);
          })) {}

void Exploration::earn(double seconds) {
  seconds_in_hand += share_for_trials * seconds;
}

void Exploration::charge(std::size_t alternative, double seconds,
                         double usual) {
  if (has_run[alternative])
    seconds_in_hand -=
        seconds_of_comparison + std::clamp(seconds - usual, -least_loss * usual,
                                           largest_charge * usual);
}

std::optional<Contest::Trial>
Exploration::next_trial(const Contest &contest, const Estimates &estimates,
                        double least_per_item) const {
  const double usual = contest.costs().typical();
  std::optional<Contest::Trial> best;
  for (std::size_t i = 0; i < has_run.size(); ++i) {
    const Contest::Standing &standing = contest.standing(i);
    if (i == contest.leader() || standing.is_withdrawn ||
        contest.spent() < standing.ruled_out_until)
      continue;
    const auto prospect = prospect_of(
        standing,
        estimates.handicap(i, contest.leader(), usual, least_per_item),
        estimates.is_informed(i), estimates.is_mere_guess(i), usual);
    const double waited = (contest.spent() - standing.tried_at) / usual;
    if (!prospect || waited < prospect->rest)
      continue;

    const bool is_affordable =
        seconds_in_hand >= prospect->loss * usual || standing.has_just_won ||
        (is_blind && !has_run[i]) ||
        waited >=
            patience_without_budget * std::max(prospect->loss, least_loss);
    if (is_affordable &&
        (!best || prospect->handicap < best->expected_handicap))
      best = {i, prospect->handicap, prospect->is_backed, !has_run[i]};
  }
  return best;
}

} // namespace apollo::runtime
