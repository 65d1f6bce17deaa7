#include "compare/comparison.hpp"

#include "support/containers.hpp"
#include "train/containers.hpp"

#include <cmath>
#include <map>
#include <set>

namespace apollo::tune {
namespace {

/// How many of `count` ordered values lie at or beyond each end of the median's
/// interval. It assumes nothing about their distribution.
std::size_t rank_of_interval(std::size_t count) {
  constexpr double each_tail = 0.025;
  const auto n = static_cast<double>(count);
  double tail = 0;
  for (std::size_t rank = 0;; ++rank) {
    const auto k = static_cast<double>(rank);
    tail += std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) -
                     std::lgamma(n - k + 1) - (n * std::log(2)));
    if (tail > each_tail)
      return rank;
  }
}

struct GroupTimes {
  std::vector<double> as_written;
  std::vector<double> tuned;
  std::optional<runtime::LoopProfile> loop;
  std::set<std::string> places;
  std::map<std::string, double> by_variant;
};
using Groups = std::map<std::string, GroupTimes>;

/// Returns the time outside all loops.
double add_run(const TimedRun &run, Way way, std::size_t round,
               std::size_t rounds, Groups &groups) {
  double outside = run.seconds;
  for (const runtime::Profile &profile : run.profiles) {
    for (const runtime::LoopProfile &loop : profile.loops) {
      GroupTimes &group = groups[loop.group];
      group.as_written.resize(rounds);
      group.tuned.resize(rounds);
      const double seconds = loop.seconds() / profile.ranks;
      (way == Way::tuned ? group.tuned : group.as_written)[round] += seconds;
      outside -= loop.is_nested ? 0 : seconds;
      group.places.insert(loop.location);
      if (!group.loop)
        group.loop = loop;
      for (const runtime::VariantUse &use : loop.variants)
        if (way == Way::tuned)
          group.by_variant[use.name] += use.seconds;
    }
  }
  return std::max(outside, 0.0);
}

} // namespace

TimeChange TimeChange::of(const std::vector<double> &as_written,
                          const std::vector<double> &tuned) {
  TimeChange change{median(as_written), median(tuned), {}, {}};
  std::vector<double> ratios;
  for (std::size_t round = 0; round < tuned.size(); ++round)
    if (as_written[round] > 0 && tuned[round] > 0)
      ratios.push_back(as_written[round] / tuned[round]);
  if (ratios.empty())
    return change;
  std::sort(ratios.begin(), ratios.end());
  change.speed_up = median(ratios);
  if (const std::size_t rank = rank_of_interval(ratios.size()); rank != 0)
    change.interval = {ratios[rank - 1], ratios[ratios.size() - rank]};
  return change;
}

bool Comparison::has_output_changed() const {
  return runtime::any_of(outputs, [](const NamedOutputCheck &one) {
    return !one.check.changes.empty();
  });
}

Comparison compare_rounds(const std::vector<Round> &rounds) {
  Comparison result{};
  Groups groups;
  std::vector<double> outside_as_written;
  std::vector<double> outside_tuned;
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    const auto &[as_written, tuned] = rounds[i];
    result.seconds_as_written.push_back(as_written.seconds);
    result.seconds_tuned.push_back(tuned.seconds);
    outside_as_written.push_back(
        add_run(as_written, Way::as_written, i, rounds.size(), groups));
    outside_tuned.push_back(
        add_run(tuned, Way::tuned, i, rounds.size(), groups));
  }
  result.whole =
      TimeChange::of(result.seconds_as_written, result.seconds_tuned);
  result.outside_loops = TimeChange::of(outside_as_written, outside_tuned);

  for (auto &[name, group] : groups)
    if (group.loop)
      result.loops.push_back(
          {std::move(*group.loop),
           group.by_variant.empty()
               ? "-"
               : largest_first(group.by_variant).front().first,
           group.places.size(), TimeChange::of(group.as_written, group.tuned)});
  std::sort(result.loops.begin(), result.loops.end(),
            [](const LoopChange &one, const LoopChange &other) {
              return std::max(one.time.as_written, one.time.tuned) >
                     std::max(other.time.as_written, other.time.tuned);
            });
  result.hints = min_by(rounds.back().tuned.profiles, [](const auto &profile) {
                   return std::pair(profile.rank.value_or(0), -profile.seconds);
                 }).hints;
  return result;
}

} // namespace apollo::tune
