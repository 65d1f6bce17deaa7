#include "session/pooling.hpp"

#include "session/recorder.hpp"
#include "support/containers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace apollo::runtime {
namespace {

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

std::uint32_t find_or_add_run(SampleTable &table, const SampleRun &run) {
  for (std::uint32_t i = 0; i < table.runs().size(); ++i)
    if (table.runs()[i].machine == run.machine &&
        table.runs()[i].mode == run.mode)
      return i;
  return table.add_run(run);
}

} // namespace

void pool(Record &known, const Record &more) {
  const auto slowdown = known.log_slowdown_from(more);
  if (!slowdown) {
    if (thoroughness(more) > thoroughness(known))
      known = more;
    return;
  }
  const double scale = std::exp(*slowdown);
  for (const auto &[alternative, cost, measurements] : more.timings)
    add_timing(known.timings, {alternative, scale * cost, measurements});
  if (known.timing_of(more.winner)->cost < known.timing_of(known.winner)->cost)
    known.winner = more.winner;
}

void pool(RecordsByMachine &known, const RecordsByMachine &more) {
  for (const auto &[machine, subjects] : more) {
    RecordIndex &index = known[machine]; // Even if it has no subject.
    for (const auto &[key, records] : subjects)
      for (const auto &[problem, record] : records)
        if (auto [place, is_new] = index[key].emplace(problem, record); !is_new)
          pool(place->second, record);
  }
}

void pool(SampleTable &known, const SampleTable &more) {
  SampleTable pooled;
  std::size_t ours = 0;
  std::size_t theirs = 0;
  while (ours < known.size() || theirs < more.size()) {
    const bool is_ours =
        theirs == more.size() ||
        (ours < known.size() &&
         known.samples()[ours].elapsed_ns <= more.samples()[theirs].elapsed_ns);
    const SampleTable &from = is_ours ? known : more;
    const std::size_t row = is_ours ? ours++ : theirs++;
    Sample sample = from.samples()[row];
    sample.run = find_or_add_run(pooled, from.runs()[sample.run]);
    sample.subject = pooled.add_subject(from.subjects()[sample.subject]);
    sample.variant = pooled.intern(from.text(sample.variant));
    pooled.append(sample);
    for (const FeatureColumn &column : from.columns())
      pooled.set(column.name(), from.value(column, row));
  }
  const bool has_recording = any_of(
      pooled.runs(), [](const SampleRun &run) { return run.mode == "record"; });
  pooled.thin(has_recording ? most_rows_when_recording : most_rows_when_tuning);
  known = std::move(pooled);
}

} // namespace apollo::runtime
