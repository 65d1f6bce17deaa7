#include "store/sample_table.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace apollo::runtime {
namespace {

TEST(SampleTable, MissingIsNotZero) {
  SampleTable table;
  table.append({});
  table.append({});
  const std::size_t step = table.add_column("app.step").value_or(9);
  const std::size_t name = table.add_column("text.name").value_or(9);
  table.set_number(step, 0);
  table.set_text(name, table.intern(""));
  table.append({});
  table.set_number(step, INFINITY);
  for (std::size_t row = 0; row < 3; ++row) {
    EXPECT_EQ(std::isnan(table.columns()[step].number(row)), row != 1);
    EXPECT_EQ(table.columns()[name].text(row) == missing_text, row != 1);
  }
}

TEST(SampleTable, HoldsEachThingOnce) {
  SampleTable table;
  EXPECT_EQ(table.intern("caf\xE9"), table.intern("caf\\xe9"));
  EXPECT_NE(table.intern("caf\xE9"), table.intern("caf\xE8"));
  EXPECT_EQ(table.add_column("app.\xE9"), 0U);
  EXPECT_EQ(table.add_column("app.\xE9"), 0U);
  EXPECT_EQ(table.add_column("variant"), std::nullopt);
  EXPECT_EQ(table.add_subject({"k", "b", "", "", "", {{"op.add", 2}}}), 0U);
  EXPECT_EQ(table.add_subject({"k", "b", "moved", "", "", {}}), 0U);
  EXPECT_EQ(table.add_subject({"k", "c", "", "", "", {}}), 1U);
  EXPECT_EQ(table.subjects()[0].instruction("op.add"), 2);
  EXPECT_EQ(table.subjects()[0].instruction("op.div"), 0);
  EXPECT_TRUE(std::isnan(table.subjects()[1].instruction("op.div")));
}

TEST(SampleTable, ColumnsAreBounded) {
  SampleTable table;
  for (std::size_t index = 0; index < SampleTable::most_columns; ++index)
    ASSERT_EQ(table.add_column("app." + std::to_string(index)), index);
  EXPECT_EQ(table.add_column("app.more"), std::nullopt);
  EXPECT_EQ(table.add_column("app.7"), 7U);
}

/// One rare launch, then many of two variants in turn, thinned as they come.
SampleTable thinned_run(std::uint64_t launches) {
  SampleTable table;
  table.add_column("app.step");
  table.add_column("text.label");
  table.append({0, 0, table.intern("omp"), 1'000'000, 1, 1, 0});
  for (std::uint64_t step = 1; step <= launches; ++step) {
    const TextCode variant = table.intern(step % 2 == 0 ? "omp" : "seq");
    table.append({0, 0, variant, 100, step % 4, 1, step});
    table.set_number(0, static_cast<double>(step));
    table.set_text(1, table.intern(std::to_string(step)));
    if (table.size() == 1000)
      table.thin(500);
  }
  table.thin(500);
  return table;
}

TEST(SampleTable, ThinningKeepsTotalsRareGroupsAndWholeRows) {
  const SampleTable table = thinned_run(20'000);
  EXPECT_LE(table.size(), 500U);
  EXPECT_LE(table.text_count(), table.size() + 3);
  EXPECT_EQ(table.samples()[0].num_indices, 1'000'000U);
  EXPECT_EQ(table.samples()[0].launches, 1U);
  std::map<std::string, std::uint64_t> totals;
  for (std::size_t row = 1; row < table.size(); ++row) {
    const Sample &sample = table.samples()[row];
    totals[table.text(sample.variant)] += sample.launches;
    EXPECT_EQ(table.columns()[0].number(row), sample.elapsed_ns);
    EXPECT_EQ(table.text(table.columns()[1].text(row)),
              std::to_string(sample.elapsed_ns));
  }
  EXPECT_EQ(totals, (decltype(totals){{"omp", 10'000}, {"seq", 10'000}}));
}

TEST(SampleTable, ThinningFavoursNoPartOfTheRunOrOfACycle) {
  const SampleTable table = thinned_run(20'000);
  std::size_t by_quarter[5] = {};
  std::size_t by_phase[4] = {};
  for (const Sample &sample : table.samples()) {
    ++by_quarter[sample.elapsed_ns / 5000];
    ++by_phase[sample.nanoseconds];
  }
  for (std::size_t index = 0; index < 4; ++index) {
    // Blocks differ in weight by up to a factor of two.
    EXPECT_GT(by_quarter[index], table.size() / 8);
    EXPECT_GT(by_phase[index], table.size() / 6);
  }
}

TEST(SampleTable, ThinningStopsAtOneRowToAGroup) {
  SampleTable table = thinned_run(10);
  table.thin(0);
  ASSERT_EQ(table.size(), 3U);
  EXPECT_EQ(table.samples()[1].launches, 5U);
}

} // namespace
} // namespace apollo::runtime
