#include "session/record_pool.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace apollo::runtime {
namespace {

/// What brings the costs of `more` to the scale of `known`. Nothing if they
/// have no alternative in common.
std::optional<double> common_scale(const Record &known, const Record &more) {
  double sum = 0;
  double weights = 0;
  for (const Timing &theirs : more.timings)
    if (const Timing *ours = known.timing_of(theirs.alternative)) {
      const double weight = std::min(ours->measurements, theirs.measurements);
      sum += weight * std::log(ours->cost / theirs.cost);
      weights += weight;
    }
  return weights > 0 ? std::optional(std::exp(sum / weights)) : std::nullopt;
}

std::pair<std::size_t, std::uint64_t> thoroughness(const Record &record) {
  std::uint64_t measurements = 0;
  for (const Timing &timing : record.timings)
    measurements += timing.measurements;
  return {record.timings.size(), measurements};
}

void add_timing(std::vector<Timing> &timings, Timing more) {
  const auto known =
      std::find_if(timings.begin(), timings.end(), [&](const Timing &timing) {
        return timing.alternative == more.alternative;
      });
  if (known == timings.end())
    return timings.push_back(std::move(more));
  const double total =
      static_cast<double>(known->measurements) + more.measurements;
  known->cost *= std::pow(more.cost / known->cost, more.measurements / total);
  known->measurements = static_cast<std::uint32_t>(
      std::min<double>(total, std::numeric_limits<std::uint32_t>::max()));
}

} // namespace

void pool_record(Record &known, const Record &more) {
  const auto scale = common_scale(known, more);
  if (!scale) {
    if (thoroughness(more) > thoroughness(known))
      known = more;
    return;
  }
  for (const auto &[alternative, cost, measurements] : more.timings)
    add_timing(known.timings, {alternative, *scale * cost, measurements});
  if (known.timing_of(more.winner)->cost < known.timing_of(known.winner)->cost)
    known.winner = more.winner;
}

void RecordPool::add(const std::vector<HistoryFile> &findings) {
  for (const auto &[machine, subjects] : findings) {
    RecordIndex &known = machines[machine];
    for (const auto &[id, version, records] : subjects) {
      std::map<Problem, Record> &problems = known[{id, version}];
      for (const Record &record : records)
        if (auto [place, is_new] = problems.try_emplace(record.problem, record);
            !is_new)
          pool_record(place->second, record);
    }
  }
}

std::vector<HistoryFile> RecordPool::findings() const {
  std::vector<HistoryFile> files;
  files.reserve(machines.size());
  for (const auto &[machine, records] : machines)
    files.push_back(history_file_of(machine, records));
  return files;
}

} // namespace apollo::runtime
