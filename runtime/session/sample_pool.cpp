#include "session/sample_pool.hpp"

#include "session/recorder.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

/// Appends the rows of one table to another, one at a time.
class RowCopier {
public:
  RowCopier(const SampleTable &from, SampleTable &to) : from(from), to(to) {
    for (const SampleRun &run : from.runs())
      runs.push_back(place_of(run));
    for (const Subject &subject : from.subjects())
      subjects.push_back(to.add_subject(subject));
    for (const FeatureColumn &column : from.columns())
      columns.push_back(to.add_column(column.name()));
  }

  bool is_done() const { return row == from.size(); }
  std::uint64_t next_time() const { return from.samples()[row].elapsed_ns; }

  void copy_next() {
    Sample sample = from.samples()[row];
    sample.run = runs[sample.run];
    sample.subject = subjects[sample.subject];
    sample.variant = to.intern(from.text(sample.variant));
    to.append(sample);
    for (std::size_t i = 0; i < columns.size(); ++i)
      if (const std::optional<std::size_t> target = columns[i])
        to.set(*target, from.value(from.columns()[i], row));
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
  std::vector<std::optional<std::size_t>> columns;
};

} // namespace

void SamplePool::add(const SampleTable &more) {
  SampleTable joined;
  RowCopier ours(samples, joined);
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
  samples = std::move(joined);
}

} // namespace apollo::runtime
