#include "tuning/size_tuner.hpp"

#include "tuning/ranking.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr double seconds_between_samples = 1e-3;
constexpr double most_unmeasured_runs = 8192;
/// Samples thin out as a class grows older. The runs after the last one go
/// unrecorded, so they must be few.
constexpr double growth_between_samples = 1.0 / 3;
/// Where an earlier run has measured, samples and trials get this much less
/// time, and samples thin out faster until the runs have repaid one.
constexpr double thrift_with_history = 4;
constexpr double most_growth_with_history = 4;
constexpr double seconds_that_repay_sample = 800e-6;
constexpr double clock_resolution = 1e-9;
/// While nothing changes, trials are looked for as the time spent grows by
/// this.
constexpr double growth_between_reviews = 1.1;
constexpr double most_seconds_between_reviews = 0.01;

unsigned classes_between(unsigned one, unsigned other) {
  return std::max(one, other) - std::min(one, other);
}

template <class IsAllowed>
std::size_t cheapest(const Estimates &estimates, std::size_t count,
                     IsAllowed is_allowed) {
  const Batch ranked =
      cheapest_first(all_where(count, is_allowed),
                     [&](auto i) { return estimates.seconds(i); });
  return ranked.empty() ? 0 : ranked.front();
}

} // namespace

SizeTuner::SizeTuner(std::vector<CostModel> models, double seconds_per_item)
    : models(std::move(models)), guessed_per_item(seconds_per_item),
      withdrawn(this->models.size()), budget(this->models) {}

Step SizeTuner::next(std::uint64_t size, double longest_granted) {
  SizeClass &sizes = class_of(size);
  Trials &trials = sizes.trials;
  if (sizes.unmeasured == 0 || !trials.is_ready_for_trial())
    return {trials.next(), 0};

  const double usual = trials.costs().typical();
  const std::uint32_t runs = usual > longest_granted ? 1 : sizes.unmeasured;
  sizes.unmeasured -= runs;
  sizes.runs += runs;
  trials.add_spent(runs * usual);
  budget.earn(runs * usual / sizes.thrift);
  return {trials.leader(), runs};
}

void SizeTuner::record(std::uint64_t size, std::size_t alternative,
                       double seconds) {
  SizeClass &sizes = class_of(size);
  sizes.smallest = sizes.largest == 0 ? size : std::min(sizes.smallest, size);
  sizes.largest = std::max(sizes.largest, size);
  ++sizes.runs;
  const CostModel &model = models[alternative];
  const double cost =
      std::max(seconds, clock_resolution) *
      model.seconds(sizes.items, sizes.seconds_per_item) /
      model.seconds(static_cast<double>(size), sizes.seconds_per_item);

  Trials &trials = sizes.trials;
  const std::size_t leader = trials.leader();
  const double usual = trials.costs().empty() ? cost : trials.costs().typical();
  if (alternative == leader)
    budget.earn(std::min(cost, 2 * usual) / sizes.thrift);
  else
    budget.charge(alternative, cost, usual);
  budget.note_run(alternative);

  const bool has_changed = trials.record(alternative, cost);
  if (trials.costs().empty())
    return;
  const CostModel &leading = models[trials.leader()];
  sizes.seconds_per_item =
      leading.seconds_per_item(sizes.items, trials.costs().typical());
  sizes.least_per_item = leading.least_per_item(
      sizes.items, trials.costs().typical(), guessed_per_item);
  if (has_changed) {
    if (alternative != leader) {
      ++sizes.trial_counts[alternative];
      sizes.trial_counts[leader] = std::max(sizes.trial_counts[leader], 1U);
      retry_faster_models(alternative, sizes);
    }
    sizes.corrections = corrections_from(trials.race(), models, sizes.items,
                                         sizes.seconds_per_item);
    sizes.review_at = 0;
  }
  review(sizes, size);
}

/// New threads often share a core for some milliseconds. The best threaded
/// variant then loses by far, and would wait while slower ones lead.
void SizeTuner::retry_faster_models(std::size_t tried, SizeClass &sizes) const {
  Trials &trials = sizes.trials;
  // A leader on threads was slowed just as much.
  if (models[tried].has_overhead_like(models[trials.leader()]))
    return;
  const double ratio = trials.race().ratio(tried);
  for (std::size_t i = 0; i < models.size(); ++i) {
    const double share =
        models[i].seconds(sizes.items, sizes.seconds_per_item) /
        models[tried].seconds(sizes.items, sizes.seconds_per_item);
    if (share < 1 && models[i].has_overhead_like(models[tried]))
      trials.retry_if_unlucky(i, share * ratio);
  }
}

void SizeTuner::review(SizeClass &sizes, std::uint64_t size) {
  Trials &trials = sizes.trials;
  sizes.unmeasured = 0;
  if (!trials.is_ready_for_trial())
    return;
  if (trials.spent() >= sizes.review_at) {
    if (const auto trial = budget.next_trial(
            trials, estimates_at(size, sizes.seconds_per_item),
            sizes.least_per_item))
      return trials.begin(*trial);
    sizes.review_at = std::min(growth_between_reviews * trials.spent(),
                               trials.spent() + most_seconds_between_reviews);
  }
  sizes.unmeasured = runs_until_next_sample(sizes);
}

std::uint32_t SizeTuner::runs_until_next_sample(const SizeClass &sizes) {
  // A fixed period could meet the same patch of a cycle every time.
  constexpr double golden_section = 0.6180339887498949;
  jitter = std::fmod(jitter + golden_section, 1);
  const double growth =
      sizes.thrift == 1
          ? growth_between_samples
          : std::clamp(seconds_that_repay_sample / sizes.trials.spent(),
                       growth_between_samples, most_growth_with_history);
  const double runs =
      std::min({growth * static_cast<double>(sizes.runs), most_unmeasured_runs,
                sizes.thrift * seconds_between_samples /
                    sizes.trials.costs().typical()});
  return static_cast<std::uint32_t>(runs * (0.5 + jitter));
}

void SizeTuner::start_from(const Finding &finding) {
  const std::uint64_t size = finding.smallest;
  if (leader(size) || withdrawn[finding.winner])
    return;
  const auto items = static_cast<double>(size);
  SizeClass &sizes =
      add_class(size, finding.winner,
                finding.seconds_per_item > 0
                    ? models[finding.winner].seconds_per_item(
                          items, items * finding.seconds_per_item)
                    : per_item_near(size));
  if (finding.seconds_per_item > 0)
    sizes.thrift = thrift_with_history;
  for (const Finding::Entry &other : finding.others)
    sizes.trials.assume(other.alternative, other.ratio, other.trials);
  sizes.corrections = corrections_from(sizes.trials.race(), models, sizes.items,
                                       sizes.seconds_per_item);
}

void SizeTuner::merge(const Finding &finding) {
  const auto found = classes.find(detail::size_class(finding.smallest));
  if (found == classes.end())
    return;
  SizeClass &sizes = found->second;
  if (sizes.runs == 0) {
    classes.erase(found);
    return;
  }
  Trials &trials = sizes.trials;
  if (trials.costs().empty())
    return;

  std::vector<Finding::Entry> entries = finding.others;
  entries.push_back({finding.winner, 1, 1});
  double leader_ratio =
      trials.costs().typical() / (sizes.items * finding.seconds_per_item);
  for (const Finding::Entry &entry : entries)
    if (entry.alternative == trials.leader())
      leader_ratio = entry.ratio;
  for (const auto &[alternative, ratio, count] : entries)
    if (sizes.trial_counts[alternative] == 0)
      trials.merge(alternative, ratio / leader_ratio, count);
  sizes.corrections = corrections_from(trials.race(), models, sizes.items,
                                       sizes.seconds_per_item);
  sizes.review_at = 0;
}

void SizeTuner::invalidate() {
  for (auto &[index, sizes] : classes) {
    sizes.trials.invalidate();
    sizes.corrections.clear();
    sizes.review_at = 0;
  }
}

void SizeTuner::withdraw(std::size_t alternative,
                         std::optional<std::uint64_t> size) {
  if (size)
    return withdraw_from(class_of(*size), alternative);
  withdrawn[alternative] = true;
  for (auto &[index, sizes] : classes)
    withdraw_from(sizes, alternative);
}

void SizeTuner::withdraw_from(SizeClass &sizes, std::size_t alternative) {
  const std::size_t successor =
      cheapest(estimates_at(static_cast<std::uint64_t>(sizes.items),
                            sizes.seconds_per_item),
               models.size(), [&](std::size_t i) {
                 return i != alternative &&
                        !sizes.trials.race().standing(i).is_withdrawn;
               });
  sizes.trials.withdraw(alternative, successor);
  sizes.review_at = 0;
}

std::optional<std::size_t> SizeTuner::leader(std::uint64_t size) const {
  const auto found = classes.find(detail::size_class(size));
  if (found == classes.end())
    return std::nullopt;
  return found->second.trials.leader();
}

double SizeTuner::expected_seconds(std::uint64_t size) const {
  return models[leader(size).value_or(0)].seconds(static_cast<double>(size),
                                                  per_item_near(size));
}

FindingsByClass SizeTuner::findings() const {
  FindingsByClass result;
  for (const auto &[index, sizes] : classes) {
    const Trials &trials = sizes.trials;
    if (trials.costs().empty())
      continue;
    Finding &finding = result[index];
    finding = {sizes.smallest,
               sizes.largest,
               trials.leader(),
               trials.costs().typical() / sizes.items,
               {}};
    for (std::size_t i = 0; i < models.size(); ++i)
      if (const Samples &ratios = trials.race().standing(i).ratios;
          sizes.trial_counts[i] > 0 && !ratios.empty())
        finding.others.push_back({i, ratios.typical(), sizes.trial_counts[i]});
  }
  return result;
}

SizeTuner::SizeClass &SizeTuner::class_of(std::uint64_t size) {
  const auto found = classes.find(detail::size_class(size));
  if (found != classes.end())
    return found->second;
  const double seconds_per_item = per_item_near(size);
  return add_class(size,
                   cheapest(estimates_at(size, seconds_per_item), models.size(),
                            [&](std::size_t i) { return !withdrawn[i]; }),
                   seconds_per_item);
}

SizeTuner::SizeClass &SizeTuner::add_class(std::uint64_t size,
                                           std::size_t leader,
                                           double seconds_per_item) {
  SizeClass sizes{Trials(models.size(), leader), static_cast<double>(size),
                  seconds_per_item};
  sizes.trial_counts.resize(models.size());
  for (std::size_t i = 0; i < models.size(); ++i)
    if (withdrawn[i])
      sizes.trials.withdraw(i, leader);
  return classes.emplace(detail::size_class(size), std::move(sizes))
      .first->second;
}

double SizeTuner::per_item_near(std::uint64_t size) const {
  const unsigned index = detail::size_class(size);
  double seconds_per_item = guessed_per_item;
  unsigned nearest = detail::size_class_count;
  for (const auto &[other, sizes] : classes) {
    if (classes_between(index, other) < nearest) {
      nearest = classes_between(index, other);
      seconds_per_item =
          other > index ? sizes.least_per_item : sizes.seconds_per_item;
    }
  }
  return seconds_per_item;
}

Estimates SizeTuner::estimates_at(std::uint64_t size,
                                  double seconds_per_item) const {
  const unsigned index = detail::size_class(size);
  Estimates estimates(models, static_cast<double>(size), seconds_per_item);
  for (const auto &[other, sizes] : classes)
    if (other != index && classes_between(index, other) <= farthest_neighbour)
      estimates.add(sizes.corrections, classes_between(index, other));
  return estimates;
}

} // namespace apollo::runtime
