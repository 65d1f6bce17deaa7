#include "session/sample_pool.hpp"

#include "session/packet.hpp"
#include "session/recorder.hpp"

#include <algorithm>
#include <cmath>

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
    texts.push_back(missing_text);
    for (TextCode code = 1; code < from.text_count(); ++code)
      texts.push_back(to.intern(from.text(code)));
  }

  bool is_done() const { return row == from.size(); }
  std::uint64_t next_time() const { return from.samples()[row].elapsed_ns; }

  void copy_next() {
    Sample sample = from.samples()[row];
    sample.run = runs[sample.run];
    sample.subject = subjects[sample.subject];
    sample.variant = texts[sample.variant];
    to.append(sample);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const FeatureColumn &source = from.columns()[i];
      const std::optional<std::size_t> target = columns[i];
      if (target && source.text(row) != missing_text)
        to.set_text(*target, texts[source.text(row)]);
      else if (target && !std::isnan(source.number(row)))
        to.set_number(*target, source.number(row));
    }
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
  std::vector<TextCode> texts;
};

void pack_legend(PacketWriter &out, const SampleTable &table) {
  out.count(table.runs().size());
  for (const SampleRun &run : table.runs())
    out.text(run.machine).text(run.mode);
  out.count(table.subjects().size());
  for (const Subject &subject : table.subjects()) {
    out.text(subject.kernel).text(subject.body_hash).text(subject.location);
    out.text(subject.func).text(subject.default_variant);
    out.count(subject.instructions.size());
    for (const auto &[name, count] : subject.instructions)
      out.text(name).number(count);
  }
  out.count(table.columns().size());
  for (const FeatureColumn &column : table.columns())
    out.text(column.name());
  out.count(table.text_count() - 1);
  for (TextCode code = 1; code < table.text_count(); ++code)
    out.text(table.text(code));
}

/// Everything gets the index that it had.
SampleTable unpack_legend(PacketReader &in) {
  SampleTable table;
  for (auto left = in.count(); left > 0; --left)
    table.add_run({in.text(), in.text(), ""});
  for (auto left = in.count(); left > 0; --left) {
    Subject subject{in.text(), in.text(), in.text(), in.text(), in.text(), {}};
    for (auto instructions = in.count(); instructions > 0; --instructions) {
      const std::string name = in.text();
      subject.instructions[name] = in.number();
    }
    table.add_subject(std::move(subject));
  }
  for (auto left = in.count(); left > 0; --left)
    table.add_column(in.text());
  for (auto left = in.count(); left > 0; --left)
    table.intern(in.text());
  return table;
}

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

std::string SamplePool::packet() const {
  PacketWriter out;
  pack_legend(out, samples);
  out.count(samples.size());
  for (std::size_t row = 0; row < samples.size(); ++row) {
    const Sample &sample = samples.samples()[row];
    out.count(sample.run).count(sample.subject).count(sample.variant);
    out.count(sample.num_indices).count(sample.nanoseconds);
    out.count(sample.launches).count(sample.elapsed_ns);
    for (const FeatureColumn &column : samples.columns()) {
      if (column.is_text())
        out.count(column.text(row));
      else
        out.number(column.number(row));
    }
  }
  return out.finish();
}

void SamplePool::add_packet(std::string_view packet) {
  PacketReader in(packet);
  const auto index = [&] { return static_cast<std::uint32_t>(in.count()); };
  SampleTable table = unpack_legend(in);
  for (auto left = in.count(); left > 0; --left) {
    table.append({index(), index(), index(), in.count(), in.count(), in.count(),
                  in.count()});
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
      if (table.columns()[i].is_text())
        table.set_text(i, index());
      else
        table.set_number(i, in.number());
    }
  }
  add(table);
}

} // namespace apollo::runtime
