#include "tuning/trials.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

constexpr std::size_t samples_to_show_drift = 3;
constexpr double surprise_factor = 1.5;
constexpr unsigned most_retries = 2;
/// No interruption explains a run of this many seconds.
constexpr double longest_outlier = 1;

} // namespace

bool Trials::is_ready_for_trial() const {
  return !trial && !leader_costs.empty() &&
         runs_since_trial >=
             (leader_costs.lowest() < shortest_run_that_warms_itself ? 2U : 1U);
}

void Trials::begin(const Trial &next) {
  trial = next;
  first_run.reset();
}

bool Trials::record(std::size_t alternative, double cost) {
  total += cost;
  if (alternative == leader())
    return record_leader(cost);
  // Another thread may have ended the trial meanwhile.
  return trial && trial->alternative == alternative &&
         record_trial(*trial, cost);
}

bool Trials::record_leader(double cost) {
  leader_costs.add(cost);
  ++runs_since_trial;
  if (leader_costs.size() < samples_to_show_drift)
    return false;
  const auto slowdown = drift.check(leader_costs.typical());
  if (slowdown)
    results.note_drift(*slowdown);
  return slowdown.has_value();
}

bool Trials::record_trial(Trial current, double cost) {
  const double reference = leader_costs.lower_of_last_two();
  const double ratio = std::min(cost, first_run.value_or(cost)) / reference;
  const bool may_be_misjudged =
      current.is_first || reference < shortest_run_that_warms_itself ||
      (ratio > surprise_factor * current.expected_ratio &&
       cost < longest_outlier);
  if (!first_run && ratio >= rules.winning_ratio && may_be_misjudged) {
    first_run = cost;
    return false;
  }

  trial.reset();
  runs_since_trial = 0;
  const std::size_t tried = current.alternative;
  const Race::Standing &standing = results.standing(tried);
  // If it does not win again, its win was luck.
  if (standing.has_just_won())
    results.mark_stale(tried);
  results.record(tried, ratio);
  logs[tried].tried_at = total;
  if (results.has_earned_lead(tried) ||
      (current.is_predicted_winner && standing.has_just_won())) {
    logs[leader()].tried_at = total;
    logs[tried] = {};
    results.promote(tried);
    leader_costs.clear();
    leader_costs.add(ratio * reference);
    drift.reset();
  }
  return true;
}

void Trials::merge(std::size_t alternative, double ratio, unsigned defeats) {
  const Race::Standing &standing = results.standing(alternative);
  if (alternative == leader() || standing.is_withdrawn)
    return;
  // Only once, or frequent news would put off its trial for ever.
  if (standing.ratios.empty()) {
    logs[alternative].tried_at = total;
    end_trial_of(alternative);
  }
  const bool is_win = ratio < rules.winning_ratio;
  results.assume(alternative, ratio, is_win ? 0 : defeats);
  if (is_win)
    results.record(alternative, ratio);
}

void Trials::retry_if_unlucky(std::size_t alternative, double implied_ratio) {
  Log &log = logs[alternative];
  if (results.standing(alternative).ratios.empty() ||
      log.retries == most_retries || implied_ratio > surprise_factor ||
      results.ratio(alternative) < surprise_factor * implied_ratio)
    return;
  results.assume(alternative, implied_ratio, 0);
  results.mark_stale(alternative);
  log.tried_at = -HUGE_VAL;
  ++log.retries;
}

void Trials::invalidate() {
  results.note_drift(1);
  leader_costs.clear();
  runs_since_trial = 0;
  drift.reset();
  trial.reset();
}

void Trials::rule_out(std::size_t alternative) {
  logs[alternative].ruled_out_until = 2 * total;
  end_trial_of(alternative);
}

void Trials::withdraw(std::size_t alternative, std::size_t successor) {
  const bool was_leader = alternative == leader();
  results.withdraw(alternative, successor);
  end_trial_of(alternative);
  if (was_leader) {
    logs.assign(logs.size(), {});
    invalidate();
  }
}

void Trials::end_trial_of(std::size_t alternative) {
  if (trial && trial->alternative == alternative)
    trial.reset();
}

} // namespace apollo::runtime
