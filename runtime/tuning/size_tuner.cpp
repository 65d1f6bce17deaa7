#include "tuning/size_tuner.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr double seconds_between_samples = 1e-3;
constexpr double most_unmeasured_runs = 8192;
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
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < count; ++i)
    if (is_allowed(i) &&
        (!best || estimates.seconds(i) < estimates.seconds(*best)))
      best = i;
  return best.value_or(0);
}

} // namespace

void add_missing(std::vector<Finding> &known, std::vector<Finding> more) {
  for (Finding &finding : more) {
    const unsigned index = detail::size_class(finding.smallest);
    const auto place =
        std::find_if(known.begin(), known.end(), [&](const Finding &other) {
          return detail::size_class(other.smallest) >= index;
        });
    if (place == known.end() || detail::size_class(place->smallest) != index)
      known.insert(place, std::move(finding));
  }
}

SizeTuner::SizeTuner(std::vector<CostModel> guesses, double seconds_per_item)
    : guesses(std::move(guesses)), guessed_per_item(seconds_per_item),
      withdrawn(this->guesses.size()), exploration(this->guesses) {}

Step SizeTuner::next(std::uint64_t size, double longest_granted) {
  SizeClass &sizes = class_of(size);
  Contest &contest = sizes.contest;
  if (sizes.unmeasured == 0 || !contest.is_ready_for_trial())
    return {contest.next(), 0};

  const double usual = contest.costs().typical();
  const std::uint32_t runs = usual > longest_granted ? 1 : sizes.unmeasured;
  sizes.unmeasured -= runs;
  sizes.runs += runs;
  contest.add_spent(runs * usual);
  exploration.earn(runs * usual);
  return {contest.leader(), runs};
}

void SizeTuner::record(std::uint64_t size, std::size_t alternative,
                       double seconds) {
  SizeClass &sizes = class_of(size);
  sizes.smallest = sizes.largest == 0 ? size : std::min(sizes.smallest, size);
  sizes.largest = std::max(sizes.largest, size);
  ++sizes.runs;
  const CostModel &guess = guesses[alternative];
  const double cost =
      std::max(seconds, clock_resolution) *
      guess.seconds(sizes.items, sizes.seconds_per_item) /
      guess.seconds(static_cast<double>(size), sizes.seconds_per_item);

  Contest &contest = sizes.contest;
  const std::size_t leader = contest.leader();
  const double usual =
      contest.costs().empty() ? cost : contest.costs().typical();
  if (alternative == leader)
    exploration.earn(std::min(cost, 2 * usual));
  else
    exploration.charge(alternative, cost, usual);
  exploration.note_run(alternative);

  const bool has_changed = contest.record(alternative, cost);
  if (contest.costs().empty())
    return;
  const CostModel &leading = guesses[contest.leader()];
  sizes.seconds_per_item =
      leading.seconds_per_item(sizes.items, contest.costs().typical());
  sizes.least_per_item = leading.least_per_item(
      sizes.items, contest.costs().typical(), guessed_per_item);
  if (has_changed) {
    if (alternative != leader) {
      ++sizes.trials[alternative];
      sizes.trials[leader] = std::max(sizes.trials[leader], 1U);
      excuse_betters_of(alternative, sizes);
    }
    sizes.corrections =
        corrections_from(contest, guesses, sizes.items, sizes.seconds_per_item);
    sizes.review_at = 0;
  }
  review(sizes, size);
}

/// New threads often share a core for some milliseconds. The best threaded
/// variant then loses by far, and would rest while its inferiors lead.
void SizeTuner::excuse_betters_of(std::size_t tried, SizeClass &sizes) const {
  Contest &contest = sizes.contest;
  const double handicap = tried == contest.leader()
                              ? 1
                              : contest.standing(tried).handicaps.typical();
  for (std::size_t i = 0; i < guesses.size(); ++i) {
    const double share =
        guesses[i].seconds(sizes.items, sizes.seconds_per_item) /
        guesses[tried].seconds(sizes.items, sizes.seconds_per_item);
    if (share < 1 && guesses[i].has_overhead_like(guesses[tried]))
      contest.excuse(i, share * handicap);
  }
}

void SizeTuner::review(SizeClass &sizes, std::uint64_t size) {
  Contest &contest = sizes.contest;
  sizes.unmeasured = 0;
  if (!contest.is_ready_for_trial())
    return;
  if (contest.spent() >= sizes.review_at) {
    if (const auto trial = exploration.next_trial(
            contest, estimates_at(size, sizes.seconds_per_item),
            sizes.least_per_item))
      return contest.begin(*trial);
    sizes.review_at = std::min(growth_between_reviews * contest.spent(),
                               contest.spent() + most_seconds_between_reviews);
  }
  sizes.unmeasured = runs_until_next_sample(sizes);
}

std::uint32_t SizeTuner::runs_until_next_sample(const SizeClass &sizes) {
  // A fixed period could meet the same patch of a cycle every time.
  constexpr double golden_section = 0.6180339887498949;
  jitter = std::fmod(jitter + golden_section, 1);
  const double runs =
      std::min({static_cast<double>(sizes.runs) / 3, most_unmeasured_runs,
                seconds_between_samples / sizes.contest.costs().typical()});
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
                    ? guesses[finding.winner].seconds_per_item(
                          items, items * finding.seconds_per_item)
                    : per_item_near(size));
  for (const Finding::Entry &other : finding.others)
    if (!withdrawn[other.alternative])
      sizes.contest.assume(other.alternative, other.handicap, other.trials);
  sizes.corrections = corrections_from(sizes.contest, guesses, sizes.items,
                                       sizes.seconds_per_item);
}

void SizeTuner::hear(const Finding &finding) {
  const auto found = classes.find(detail::size_class(finding.smallest));
  if (found == classes.end())
    return;
  SizeClass &sizes = found->second;
  if (sizes.runs == 0) {
    classes.erase(found);
    return;
  }
  Contest &contest = sizes.contest;
  if (contest.costs().empty())
    return;

  std::vector<Finding::Entry> entries = finding.others;
  entries.push_back({finding.winner, 1, 1});
  double leader_handicap =
      contest.costs().typical() / (sizes.items * finding.seconds_per_item);
  for (const Finding::Entry &entry : entries)
    if (entry.alternative == contest.leader())
      leader_handicap = entry.handicap;
  for (const auto &[alternative, handicap, trials] : entries)
    if (sizes.trials[alternative] == 0)
      contest.hear(alternative, handicap / leader_handicap, trials);
  sizes.corrections =
      corrections_from(contest, guesses, sizes.items, sizes.seconds_per_item);
  sizes.review_at = 0;
}

void SizeTuner::doubt() {
  for (auto &[index, sizes] : classes) {
    sizes.contest.doubt();
    sizes.corrections.clear();
    sizes.review_at = 0;
  }
}

void SizeTuner::withdraw(std::size_t alternative) {
  withdrawn[alternative] = true;
  for (auto &[index, sizes] : classes)
    withdraw(alternative, sizes);
}

void SizeTuner::withdraw(std::size_t alternative, std::uint64_t size) {
  withdraw(alternative, class_of(size));
}

void SizeTuner::withdraw(std::size_t alternative, SizeClass &sizes) {
  const std::size_t successor = cheapest(
      estimates_at(static_cast<std::uint64_t>(sizes.items),
                   sizes.seconds_per_item),
      guesses.size(), [&](std::size_t i) {
        return i != alternative && !sizes.contest.standing(i).is_withdrawn;
      });
  sizes.contest.withdraw(alternative, successor);
  sizes.review_at = 0;
}

std::optional<std::size_t> SizeTuner::leader(std::uint64_t size) const {
  const auto found = classes.find(detail::size_class(size));
  if (found == classes.end())
    return std::nullopt;
  return found->second.contest.leader();
}

double SizeTuner::expected_seconds(std::uint64_t size) const {
  return guesses[leader(size).value_or(0)].seconds(static_cast<double>(size),
                                                   per_item_near(size));
}

std::vector<Finding> SizeTuner::findings() const {
  std::vector<Finding> result;
  for (const auto &[index, sizes] : classes) {
    const Contest &contest = sizes.contest;
    if (contest.costs().empty())
      continue;
    Finding &finding =
        result.emplace_back(Finding{sizes.smallest,
                                    sizes.largest,
                                    contest.leader(),
                                    contest.costs().typical() / sizes.items,
                                    {}});
    for (std::size_t i = 0; i < guesses.size(); ++i)
      if (const Samples &handicaps = contest.standing(i).handicaps;
          sizes.trials[i] > 0 && !handicaps.empty())
        finding.others.push_back({i, handicaps.typical(), sizes.trials[i]});
  }
  return result;
}

SizeTuner::SizeClass &SizeTuner::class_of(std::uint64_t size) {
  const auto found = classes.find(detail::size_class(size));
  if (found != classes.end())
    return found->second;
  const double seconds_per_item = per_item_near(size);
  return add_class(size,
                   cheapest(estimates_at(size, seconds_per_item),
                            guesses.size(),
                            [&](std::size_t i) { return !withdrawn[i]; }),
                   seconds_per_item);
}

SizeTuner::SizeClass &SizeTuner::add_class(std::uint64_t size,
                                           std::size_t leader,
                                           double seconds_per_item) {
  SizeClass sizes{Contest(guesses.size(), leader), static_cast<double>(size),
                  seconds_per_item};
  sizes.trials.resize(guesses.size());
  for (std::size_t i = 0; i < guesses.size(); ++i)
    if (withdrawn[i])
      sizes.contest.withdraw(i, leader);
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
  Estimates estimates(guesses, static_cast<double>(size), seconds_per_item);
  for (const auto &[other, sizes] : classes)
    if (other != index && classes_between(index, other) <= farthest_neighbour)
      estimates.add(sizes.corrections, classes_between(index, other));
  return estimates;
}

} // namespace apollo::runtime
