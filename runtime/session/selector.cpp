#include "session/selector.hpp"

#include "session/features.hpp"
#include "session/folder.hpp"
#include "session/records.hpp"
#include "support/settings.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr std::uint32_t all_runs = detail::Route::most_launches;
/// Caliper may start after the model found a feature missing.
constexpr std::uint32_t runs_between_readings = 4096;
/// A run with inner loops may be far longer than its instructions suggest.
constexpr std::uint32_t runs_granted_on_a_guess = 64;

} // namespace

Selector::Selector(Tunable tunable)
    : what(std::move(tunable)), withdrawn(what.alternatives.size()),
      fixed(what.forced) {
  const Mode mode = settings().mode;
  if (mode == Mode::record) {
    std::vector<std::size_t> all(fixed ? 1 : what.alternatives.size());
    std::iota(all.begin(), all.end(), fixed.value_or(0));
    round_robin.emplace(std::move(all), std::random_device()());
    return;
  }
  if (fixed || mode == Mode::off) {
    fixed = fixed.value_or(what.usual);
    return;
  }

  if (what.searched) {
    searches.emplace(what, *what.searched);
    return;
  }

  const ModelMatch match = match_in_model(what.subject);
  if (match.tree != nullptr)
    advisor.emplace(what, *match.tree);
  has_own_tree = advisor && !match.is_general;
  is_learning = mode == Mode::tune || match.is_faulty;
  if (!is_learning && !advisor)
    fixed = what.usual;
  if (HistoryStore *store = history_store())
    history = store->load(what.key());
  // Even with no history now, as the process may yet join a job.
  if (is_learning)
    register_selector(*this);
}

Selector::~Selector() {
  if (is_learning) {
    unregister_selector(*this);
    remember();
  }
}

Pick Selector::pick(const LaunchFeatures &run) {
  const std::lock_guard lock(mutex);
  if (is_learning)
    return learn(run);
  if (searches)
    return {searches->next(run.size)};
  if (round_robin)
    return {round_robin->next(run.size, run.longest_granted)};
  if (fixed)
    return {{withdrawn[*fixed] ? what.usual : *fixed, all_runs}};
  return follow_model(run);
}

Pick Selector::follow_model(const LaunchFeatures &run) {
  const std::uint32_t version = feature_version();
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): or it would be fixed
  const auto [advice, is_volatile] = advisor->ask(run);
  const auto best = std::find_if(advice.ranking.begin(), advice.ranking.end(),
                                 [&](const Finding::Entry &entry) {
                                   return !withdrawn[entry.alternative];
                                 });

  Pick pick{{best != advice.ranking.end() ? best->alternative : what.usual,
             all_runs}};
  if (advice.reads_application) {
    pick.features = version;
    pick.unmeasured = runs_between_readings;
  }
  if (is_volatile || what.seconds_per_item * static_cast<double>(run.size) >
                         run.longest_granted)
    pick.unmeasured = 1;
  else if (run.longest_granted != HUGE_VAL)
    pick.unmeasured = runs_granted_on_a_guess;
  return pick;
}

Pick Selector::learn(const LaunchFeatures &run) {
  Pick pick;
  pick.tuner = &tuner_for(nullptr);
  double longest_granted = run.longest_granted;
  const Advice *advice = advisor ? &advisor->ask(run).advice : nullptr;
  if (advice != nullptr && advice->reads_application &&
      tuner_for(advice).sizes(0).expected_seconds(run.size) >
          shortest_run_by_features) {
    pick.tuner = &tuner_for(advice);
    longest_granted = 0;
  }
  if (pick.tuner->has_splits()) {
    read_features(features);
    pick.leaf = pick.tuner->leaf_for(features);
  }
  if (SizeTuner &sizes = pick.tuner->sizes(pick.leaf); !sizes.leader(run.size))
    start_class(sizes, run.size, advice);

  static_cast<Step &>(pick) =
      pick.tuner->next(pick.leaf, run.size, longest_granted);
  unsampled[{detail::size_class(run.size), pick.alternative}] +=
      pick.unmeasured;
  return pick;
}

OnlineTuner &Selector::tuner_for(const Advice *advice) {
  if (const auto found = tuners.find(advice); found != tuners.end())
    return found->second;
  std::vector<CostModel> models;
  models.reserve(what.alternatives.size());
  for (const Alternative &alternative : what.alternatives)
    models.push_back(alternative.model);
  SizeTuner sizes(std::move(models), what.seconds_per_item);
  for (std::size_t i = 0; i < withdrawn.size(); ++i)
    if (withdrawn[i])
      sizes.withdraw(i);
  start_from_history(sizes);
  return tuners.try_emplace(advice, std::move(sizes), withdrawn.size())
      .first->second;
}

void Selector::start_from_history(SizeTuner &sizes) const {
  if (!has_own_tree)
    for (const Record &record : history.records())
      if (const auto finding = finding_of(what, record))
        sizes.start_from(*finding);
}

/// The subject's own tree knows most, then the history, then the general tree.
void Selector::start_class(SizeTuner &sizes, std::uint64_t size,
                           const Advice *advice) const {
  const bool is_advised = advice != nullptr && !advice->ranking.empty();
  Finding start{size, size, 0, 0, {}};
  if (is_advised && has_own_tree) {
    start.winner = advice->ranking.front().alternative;
    start.others = advice->ranking;
    for (Finding::Entry &other : start.others)
      other.ratio /= advice->ranking.front().ratio;
    return sizes.start_from(start);
  }

  const Record *voter = history.predict_from_similar(problem_of(what, size));
  auto winner = voter != nullptr ? what.find(voter->winner) : std::nullopt;
  if (!winner && is_advised)
    winner = advice->ranking.front().alternative;
  if (winner) {
    start.winner = *winner;
    sizes.start_from(start);
  }
}

void Selector::record(const Pick &pick, const LaunchFeatures &run,
                      double seconds) {
  const bool is_kept = keeps_samples();
  FeatureViews now;
  if (is_kept || seconds >= shortest_run_by_features)
    read_features(now);

  std::uint64_t launches = 1;
  {
    const std::lock_guard lock(mutex);
    if (round_robin) {
      launches = round_robin->record(run.size, seconds);
    } else if (searches) {
      searches->record(run.size, pick.alternative, seconds);
    } else if (pick.tuner != nullptr) {
      pick.tuner->record(pick.leaf, run.size, pick.alternative, seconds, now);
      launches += std::exchange(
          unsampled[{detail::size_class(run.size), pick.alternative}], 0);
    }
  }
  if (is_kept)
    keep_sample(what, pick.alternative, run, seconds, launches, now);
}

std::optional<double>
Selector::seconds_to_beat(const Pick &pick, const LaunchFeatures &run) const {
  if (pick.tuner == nullptr || pick.unmeasured != 0)
    return std::nullopt;
  const std::lock_guard lock(mutex);
  const SizeTuner &sizes = pick.tuner->sizes(pick.leaf);
  if (sizes.leader(run.size) == pick.alternative)
    return std::nullopt;
  return sizes.expected_seconds(run.size);
}

void Selector::rule_out(const Pick &pick, const LaunchFeatures &run,
                        const std::vector<std::size_t> &alternatives) {
  const std::lock_guard lock(mutex);
  for (const std::size_t alternative : alternatives)
    pick.tuner->sizes(pick.leaf).rule_out(alternative, run.size);
}

void Selector::withdraw(std::size_t alternative,
                        std::optional<std::uint64_t> size) {
  const std::lock_guard lock(mutex);
  if (!size)
    withdrawn[alternative] = true;
  for (auto &[advice, tuner] : tuners)
    tuner.withdraw(alternative, size);
  if (searches && size)
    searches->withdraw(alternative, *size);
  if (round_robin && size)
    round_robin->pass(*size);
  else if (round_robin && what.forced)
    round_robin.emplace(std::vector{what.usual}, 0);
  else if (round_robin)
    round_robin->withdraw(alternative);
}

FindingsByClass Selector::findings() const {
  const std::lock_guard lock(mutex);
  FindingsByClass result;
  for (const auto &[advice, tuner] : tuners)
    result.merge(tuner.findings());
  return result;
}

std::optional<std::size_t> Selector::winner(std::uint64_t size) {
  if (const std::lock_guard lock(mutex); searches)
    return searches->winner(size);
  if (const auto found = findings().extract(detail::size_class(size)))
    return found.mapped().winner;
  if (settings().mode == Mode::model || settings().mode == Mode::off)
    return pick({size}).alternative;
  return std::nullopt;
}

NamedShares Selector::shares(std::uint64_t size) {
  const std::lock_guard lock(mutex);
  return searches ? searches->shares(size) : NamedShares();
}

void Selector::remember() const {
  if (HistoryStore *store = history_store())
    for (const auto &[index, finding] : findings())
      store->remember(what.key(), record_of(what, finding));
}

void Selector::reload_history() {
  HistoryStore *store = history_store();
  if (store == nullptr)
    return;
  History latest = store->load(what.key());
  const std::lock_guard lock(mutex);
  history = std::move(latest);
  for (auto &[advice, tuner] : tuners) {
    // A record does not say for which features it holds.
    if (advice != nullptr || tuner.has_splits())
      continue;
    for (const Record &record : history.records())
      if (const auto finding = finding_of(what, record))
        tuner.sizes(0).merge(*finding);
    start_from_history(tuner.sizes(0));
  }
}

} // namespace apollo::runtime
