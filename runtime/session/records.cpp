#include "session/records.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

/// However often an alternative has lost, a new run tries it again in time.
constexpr std::uint32_t most_remembered_trials = 3;

} // namespace

Problem problem_of(const Tunable &tunable, std::uint64_t size) {
  return {tunable.tag,
          {std::log2(detail::smallest_in_class(detail::size_class(size)))}};
}

Record record_of(const Tunable &tunable, const Finding &finding) {
  Record record{problem_of(tunable, finding.smallest),
                tunable.alternatives[finding.winner].name,
                {}};
  record.timings.push_back({record.winner, finding.seconds_per_item, 1});
  for (const Finding::Entry &other : finding.others) {
    record.timings.push_back({tunable.alternatives[other.alternative].name,
                              other.ratio * finding.seconds_per_item,
                              other.trials});
    record.timings.front().measurements += other.trials;
  }
  return record;
}

std::optional<Finding> finding_of(const Tunable &tunable,
                                  const Record &record) {
  const std::vector<double> &place = record.problem.coordinates;
  const auto winner = tunable.find(record.winner);
  if (record.problem.tag != tunable.tag || place.size() != 1 || place[0] < 0 ||
      place[0] > 62 || !winner)
    return std::nullopt;

  const auto size = static_cast<std::uint64_t>(std::round(std::exp2(place[0])));
  Finding finding{
      size, size, *winner, record.timing_of(record.winner)->cost, {}};
  for (const Timing &timing : record.timings)
    if (const auto other = tunable.find(timing.alternative);
        other && other != winner)
      finding.others.push_back(
          {*other, timing.cost / finding.seconds_per_item,
           std::min(timing.measurements, most_remembered_trials)});
  return finding;
}

} // namespace apollo::runtime
