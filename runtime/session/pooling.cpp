#include "session/pooling.hpp"

#include "session/recorder.hpp"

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

/// Appends the rows of one table to another, one at a time.
class RowCopier {
public:
  RowCopier(const SampleTable &from, SampleTable &to) : from(from), to(to) {
    for (const SampleRun &run : from.runs())
      runs.push_back(place_of(run));
    for (const Subject &subject : from.subjects())
      subjects.push_back(to.add_subject(subject));
  }

  bool is_done() const { return row == from.size(); }
  std::uint64_t next_time() const { return from.samples()[row].elapsed_ns; }

  void copy_next() {
    Sample sample = from.samples()[row];
    sample.run = runs[sample.run];
    sample.subject = subjects[sample.subject];
    sample.variant = to.intern(from.text(sample.variant));
    to.append(sample);
    for (const FeatureColumn &column : from.columns())
      to.set(column.name(), from.value(column, row));
    ++row;
  }

private:
  std::uint32_t place_of(const SampleRun &run) {
    for (std::uint32_t i = 0; i < to.runs().size(); ++i)
      if (to.runs()[i].machine == run.machine && to.runs()[i].mode == run.mode)
        return i;
    return to.add_run(run);
  }

  const SampleTable &from;
  SampleTable &to;
  std::size_t row = 0;
  std::vector<std::uint32_t> runs;
  std::vector<std::uint32_t> subjects;
};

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
  SampleTable joined;
  RowCopier ours(known, joined);
  RowCopier theirs(more, joined);
  while (!ours.is_done() || !theirs.is_done()) {
    const bool is_ours =
        theirs.is_done() ||
        (!ours.is_done() && ours.next_time() <= theirs.next_time());
    (is_ours ? ours : theirs).copy_next();
  }
  const bool has_recording =
      std::any_of(joined.runs().begin(), joined.runs().end(),
                  [](const SampleRun &run) { return run.mode == "record"; });
  joined.thin(has_recording ? most_rows_when_recording : most_rows_when_tuning);
  known = std::move(joined);
}

} // namespace apollo::runtime
