#include "tuning/trial_budget.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

constexpr double share_for_trials = 0.01;
/// What the tuner itself takes for a challenger's run and the leader's beside
/// it.
constexpr double seconds_of_comparison = 5e-6;
/// A loser waits for this many times what its trial is likely to lose.
constexpr double wait_by_trial_loss = 50;
/// Debts from long runs must not stop all trials on short ones.
constexpr double wait_without_budget = 400;
constexpr double fewest_runs_between_trials = 16;
constexpr unsigned most_doublings = 6;
/// One that loses by this at nearby sizes too has hardly been unlucky.
constexpr double clear_ratio = 1.3;
constexpr double wait_factor_for_clear_losers = 4;
/// What a trial between equals loses to noise, as a share of one run.
constexpr double least_loss = 0.05;
/// A model alone may be far off, which is cheaper to learn at a smaller size.
constexpr double least_loss_if_unmeasured = 0.5;
/// A doubtful alternative is tried once without a budget, where its model gives
/// it a chance, and once the kernel has shown that it comes again.
constexpr double largest_ratio_for_first_look = 1.5;
constexpr double runs_before_first_look = 3;
/// One surprise must not stop all trials for long.
constexpr double largest_charge = 4;

/// A single trial may have met a busy machine.
double believable_ratio(const Race::Standing &standing, double usual) {
  constexpr double longest_interruption = 0.02;
  const double ratio = standing.ratios.typical();
  if (standing.defeats > 1)
    return ratio;
  return std::max(std::min(ratio, far_worse),
                  ratio - (longest_interruption / usual));
}

/// In runs of the leader.
double wait_after_defeat(unsigned defeats, double ratio, double lost_runs) {
  const unsigned doublings = std::max(defeats, 1U) - 1;
  return std::ldexp(
      std::max(wait_by_trial_loss * lost_runs, fewest_runs_between_trials),
      static_cast<int>(
          ratio > far_worse ? doublings : std::min(doublings, most_doublings)));
}

/// What to expect of a trial. Times are in runs of the leader.
struct Forecast {
  double ratio;
  bool is_predicted_winner;
  double loss = 0;
  double wait = 0; ///< From the trial before.
};

/// Nothing if it is not worth a trial at all.
std::optional<Forecast> forecast_of(const Race::Standing &standing,
                                    double estimate, bool is_informed,
                                    bool is_unmeasured, double usual) {
  const bool is_tried = !standing.ratios.empty();
  if (!is_tried && estimate > far_worse)
    return std::nullopt;
  Forecast forecast{is_tried ? believable_ratio(standing, usual) : estimate,
                    is_informed && estimate < Trials::rules.winning_ratio};
  if (forecast.ratio >= Trials::rules.winning_ratio)
    forecast.loss = (usual < shortest_run_that_warms_itself ? 2 : 1) *
                    std::max(forecast.ratio - 1, is_unmeasured && !is_tried
                                                     ? least_loss_if_unmeasured
                                                     : least_loss);
  if (forecast.loss > 0 || (is_tried && !standing.has_just_won()))
    forecast.loss += 2 * seconds_of_comparison / usual;

  if (is_tried && !standing.has_just_won())
    forecast.wait = wait_after_defeat(
        standing.defeats, forecast.ratio,
        forecast.loss / (forecast.is_predicted_winner ? 4 : 1));
  else if (is_informed)
    forecast.wait = wait_by_trial_loss * forecast.loss;
  if (is_informed && std::min(estimate, forecast.ratio) > clear_ratio)
    forecast.wait *= wait_factor_for_clear_losers;
  return forecast;
}

} // namespace

TrialBudget::TrialBudget(const std::vector<CostModel> &models)
    : models(models), has_run(models.size()),
      are_models_alike(
          std::all_of(models.begin(), models.end(), [&](CostModel model) {
            return model.seconds(1, 1) == models.front().seconds(1, 1);
          })) {}

void TrialBudget::earn(double seconds) {
  seconds_available += share_for_trials * seconds;
}

void TrialBudget::charge(std::size_t alternative, double seconds,
                         double usual) {
  if (has_run[alternative])
    seconds_available -=
        seconds_of_comparison + std::clamp(seconds - usual, -least_loss * usual,
                                           largest_charge * usual);
}

double TrialBudget::ratio_by_same_code(std::size_t alternative,
                                       const Trials &trials,
                                       const Estimates &estimates) const {
  const CostModel &own = models[alternative];
  if (own.code == 0 || own.code == models[trials.leader()].code)
    return 0;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < models.size(); ++i)
    // Beside a leader of another kind, it would show whether threads pay.
    if (models[i].code == own.code &&
        models[i].has_overhead_like(models[trials.leader()]) &&
        !trials.race().standing(i).ratios.empty())
      least = std::min(least, trials.race().ratio(i) *
                                  estimates.seconds(alternative) /
                                  estimates.seconds(i));
  return least == HUGE_VAL ? 0 : least;
}

std::optional<Trials::Trial>
TrialBudget::next_trial(const Trials &trials, const Estimates &estimates,
                        double least_per_item) const {
  const double usual = trials.costs().typical();
  std::optional<Trials::Trial> best;
  for (std::size_t i = 0; i < has_run.size(); ++i) {
    const Race::Standing &standing = trials.race().standing(i);
    if (i == trials.leader() || standing.is_withdrawn ||
        trials.spent() < trials.log(i).ruled_out_until)
      continue;
    const double estimate = std::max(
        estimates.ratio(i, trials.leader(), usual, least_per_item),
        estimates.is_informed(i) ? 0
                                 : ratio_by_same_code(i, trials, estimates));
    const auto forecast =
        forecast_of(standing, estimate, estimates.is_informed(i),
                    estimates.is_unmeasured(i), usual);
    const double waited = (trials.spent() - trials.log(i).tried_at) / usual;
    if (!forecast || waited < forecast->wait)
      continue;

    const bool is_first_look = models[i].is_doubtful && !has_run[i] &&
                               standing.ratios.empty() &&
                               forecast->ratio < largest_ratio_for_first_look &&
                               waited >= runs_before_first_look;
    const bool is_affordable =
        is_first_look || seconds_available >= forecast->loss * usual ||
        standing.has_just_won() || (are_models_alike && !has_run[i]) ||
        waited >= wait_without_budget * std::max(forecast->loss, least_loss);
    if (is_affordable && (!best || forecast->ratio < best->expected_ratio))
      best = {i, forecast->ratio, forecast->is_predicted_winner, !has_run[i]};
  }
  return best;
}

} // namespace apollo::runtime
