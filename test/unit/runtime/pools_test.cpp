#include "session/packet.hpp"
#include "session/pooling.hpp"
#include "session/recorder.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace apollo::runtime {
namespace {

Record found_at_ten(const char *winner, std::vector<Timing> timings) {
  return {{"", {10}}, winner, std::move(timings)};
}

double cost_ratio(const Record &record, const char *one, const char *other) {
  return record.timing_of(one)->cost / record.timing_of(other)->cost;
}

/// In both orders, which must agree.
template <class Check>
void check_pooled(Record one, Record other, Check check) {
  for (int order = 0; order < 2; ++order) {
    Record known = one;
    pool(known, other);
    check(known);
    std::swap(one, other);
  }
}

TEST(RecordPool, TheFirstGuessOfARankWithCheapDataDoesNotWin) {
  check_pooled(found_at_ten("omp", {{"omp", 1, 3}, {"seq", 3, 2}}),
               found_at_ten("seq", {{"seq", 0.1, 1}}), [](const Record &both) {
                 EXPECT_EQ(both.winner, "omp");
                 EXPECT_NEAR(cost_ratio(both, "seq", "omp"), 3, 1e-12);
                 EXPECT_EQ(both.timing_of("seq")->measurements, 3U);
               });
}

TEST(RecordPool, RatiosAreWeightedByTheirMeasurements) {
  check_pooled(found_at_ten("omp", {{"omp", 1, 9}, {"seq", 2, 9}}),
               found_at_ten("seq", {{"omp", 80, 1}, {"seq", 10, 1}}),
               [](const Record &both) {
                 EXPECT_EQ(both.winner, "omp");
                 EXPECT_NEAR(cost_ratio(both, "seq", "omp"),
                             std::pow(2, 0.9) * std::pow(0.125, 0.1), 1e-12);
               });
}

TEST(RecordPool, WithNothingInCommonTheWiderComparisonStands) {
  check_pooled(found_at_ten("omp", {{"omp", 1, 2}, {"simd", 2, 1}}),
               found_at_ten("seq", {{"seq", 0.1, 100}}),
               [](const Record &both) {
                 EXPECT_EQ(both.winner, "omp");
                 EXPECT_EQ(both.timing_of("seq"), nullptr);
               });
}

TEST(RecordPool, KeepsUnlikeThingsApartThroughAPacket) {
  const Record record = found_at_ten("seq", {{"seq", 1, 1}});
  Record tagged = record;
  tagged.problem.tag = "list";
  const std::map<Problem, Record> one{{record.problem, record}};
  RecordsByMachine sent{
      {"two threads", {{{"k", "b1"}, one}, {{"k", "b2"}, one}}},
      {"four threads", {{{"k", "b1"}, one}}},
      {"idle", {}}};
  sent["two threads"][{"k", "b1"}][tagged.problem] = tagged;
  RecordsByMachine known{{"four threads", {{{"k", "b1"}, one}}}};
  pool(known, unpack<RecordsByMachine>(pack(sent)));

  std::string text;
  for (const auto &[machine, subjects] : known) {
    text += machine + ":";
    for (const auto &[key, records] : subjects)
      for (const auto &[problem, kept] : records)
        text += " " + key.version + kept.problem.tag + "*" +
                std::to_string(kept.timings.at(0).measurements);
    text += ";";
  }
  EXPECT_EQ(text, "four threads: b1*2;idle:;two threads: b1*1 b1list*1 b2*1;");
}

TEST(RecordPool, RefusesAPacketOfAnotherVersion) {
  std::string packet = pack(RecordsByMachine());
  ++packet.front();
  EXPECT_THROW(unpack<RecordsByMachine>(packet), std::runtime_error);
}

/// Its rows are at `first_time`, and then every two nanoseconds.
SampleTable rank_samples(const char *machine, const char *kernel,
                         const char *column, std::size_t rows,
                         std::uint64_t first_time) {
  SampleTable table;
  table.add_run({machine, "tune", ""});
  table.add_subject({kernel, "b", "a.cpp:1", "f", "omp", {{"op.add", 4}}});
  const std::size_t feature = table.add_column(column).value_or(0);
  for (std::size_t row = 0; row < rows; ++row) {
    table.append({0, 0, table.intern(kernel), 100, 7, 3, first_time + 2 * row});
    if (is_text_column(column))
      table.set_text(feature, table.intern(machine));
    else
      table.set_number(feature, 0.5);
  }
  return table;
}

TEST(SamplePool, RowsKeepWhatTheyHadAndComeInOrderOfTime) {
  SampleTable sent = rank_samples("m1", "k1", "text.name", 1, 1);
  pool(sent, rank_samples("m2", "k2", "app.step", 1, 3));
  SampleTable table = rank_samples("m2", "k3", "app.step", 2, 0);
  pool(table, unpack<SampleTable>(pack(sent)));

  const FeatureColumn &step = table.columns().at(0);
  const FeatureColumn &name = table.columns().at(1);
  std::string text;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const Sample &sample = table.samples()[row];
    const Subject &subject = table.subjects()[sample.subject];
    EXPECT_EQ(sample.elapsed_ns, row);
    EXPECT_EQ(std::tie(sample.num_indices, sample.nanoseconds, sample.launches),
              std::tuple(100U, 7U, 3U));
    EXPECT_EQ(table.text(sample.variant), subject.kernel);
    EXPECT_EQ(subject.instruction("op.add"), 4);
    text += table.runs()[sample.run].machine + " " + subject.kernel + " " +
            table.text(name.text(row)) +
            (step.number(row) == 0.5 ? "half;" : ";");
  }
  EXPECT_EQ(text, "m2 k3 half;m1 k1 m1;m2 k3 half;m2 k2 half;");
  EXPECT_EQ(table.runs().size(), 2U);
}

TEST(SamplePool, StaysWithinOneProcessLimitAndKeepsAllLaunches) {
  SampleTable table;
  for (std::uint64_t rank = 0; rank < 3; ++rank)
    pool(table, rank_samples("m", "k", "app.step", 15000, rank));
  std::uint64_t launches = 0;
  for (const Sample &sample : table.samples())
    launches += sample.launches;
  EXPECT_LE(table.size(), most_rows_when_tuning);
  EXPECT_EQ(launches, 3U * 15000 * 3);
}

} // namespace
} // namespace apollo::runtime
