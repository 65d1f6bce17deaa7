#include "store/files.hpp"
#include "store/history_file.hpp"
#include "store/history_store.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include <sys/wait.h>
#include <unistd.h>

namespace apollo::runtime {
namespace {

Record record_at(double coordinate) {
  return {{"tag", {coordinate}}, "a", {{"a", 1.25e-9, 3}, {"b", 0.5, 2}}};
}

class StoredHistory : public testing::Test {
protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  HistoryStore open(const std::string &machine = "machine") {
    return {folder, machine,
            [this](const std::string &text) { warnings.push_back(text); }};
  }
  void save(const SubjectKey &key, const Record &record) {
    HistoryStore store = open();
    store.remember(key, record);
    store.save();
  }
  std::string file() const {
    for (const auto &entry : std::filesystem::directory_iterator(folder))
      if (entry.path().extension() == ".json")
        return entry.path();
    return "";
  }
  std::string content() const { return read_file(file(), 1U << 30U); }

  std::string folder = testing::TempDir() + "history-XXXXXX";
  std::vector<std::string> warnings;
  const SubjectKey subject{"k1", "b1"};
};

TEST_F(StoredHistory, BelongsToOneSubjectVersionAndMachine) {
  save(subject, record_at(0.1));
  const History history = open().load(subject);
  const Record *record = history.find({"tag", {0.1}});
  ASSERT_NE(record, nullptr);
  EXPECT_EQ(record->winner, "a");
  EXPECT_EQ(record->timing_of("a")->cost, 1.25e-9);
  EXPECT_EQ(record->timing_of("b")->measurements, 2U);
  EXPECT_TRUE(open().load({"k2", "b1"}).records().empty());
  EXPECT_TRUE(open().load({"k1", "b2"}).records().empty());
  EXPECT_TRUE(open("other").load(subject).records().empty());
  EXPECT_TRUE(warnings.empty());
}

TEST_F(StoredHistory, WritesNothingWithoutNews) {
  open().save();
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST_F(StoredHistory, SavingTwiceCountsMeasurementsOnce) {
  HistoryStore store = open();
  for (int i = 0; i < 2; ++i) {
    store.remember(subject, record_at(1));
    store.save();
  }
  const History history = open().load(subject);
  EXPECT_EQ(history.records().at(0).timing_of("a")->measurements, 3U);
}

TEST_F(StoredHistory, ProcessesLoseNothingOfEachOthers) {
  constexpr unsigned processes = 8;
  for (unsigned i = 0; i < processes; ++i)
    if (fork() == 0) {
      HistoryStore store = open();
      store.load(subject);
      store.remember(subject, record_at(i));
      store.remember(subject, record_at(100));
      store.save();
      std::_Exit(static_cast<int>(warnings.size()));
    }
  for (int status = 0; wait(&status) > 0;)
    EXPECT_EQ(status, 0);
  const History history = open().load(subject);
  ASSERT_EQ(history.records().size(), processes + 1);
  EXPECT_EQ(history.records().back().timing_of("a")->measurements,
            3 * processes);
}

TEST_F(StoredHistory, ADamagedFileGetsOneWarningAndStays) {
  save(subject, record_at(1));
  const std::string sound = content();
  const auto line =
      1 + std::count(sound.begin(),
                     sound.begin() + static_cast<long>(sound.find("winner")),
                     '\n');
  const std::string at_record = ":" + std::to_string(line) + ": ";
  const std::vector<std::array<std::string, 3>> damages{
      {"0.5", "-1", at_record + "a cost must be above zero"},
      {"0.5", "0.5, 1", at_record + "a timing is a cost and"},
      {"0.5", "#", at_record},
      {"\"a\"", "\"c\"", at_record + "the winner"},
      {"history-1", "history-2", "apollo-history-2"},
      {": \"machine\"", ": \"other\"", "another machine"}};
  for (const auto &[before, after, message] : damages) {
    std::string damaged = sound;
    damaged.replace(damaged.find(before), before.size(), after);
    replace_file(file(), damaged);
    warnings.clear();
    HistoryStore store = open();
    EXPECT_TRUE(store.load(subject).records().empty());
    store.remember(subject, record_at(2));
    store.save();
    ASSERT_EQ(warnings.size(), 1U) << after;
    EXPECT_EQ(warnings[0].find(file()), 0U) << warnings[0];
    EXPECT_NE(warnings[0].find(message), std::string::npos) << warnings[0];
    EXPECT_EQ(content(), damaged);
  }
}

TEST_F(StoredHistory, AFileDamagedDuringTheRunStaysToo) {
  save(subject, record_at(1));
  HistoryStore store = open();
  store.load(subject);
  replace_file(file(), "{");
  store.remember(subject, record_at(2));
  store.save();
  EXPECT_EQ(warnings.size(), 1U);
  EXPECT_EQ(content(), "{");
}

TEST_F(StoredHistory, NeverWritesWhatItCannotRead) {
  const SubjectKey odd{"\xff\"\n", std::string(5000, 'v')};
  save(odd, {{"\xfe", {1}},
             "\xfd",
             {{"\xfd", 1.7976e308, 1},
              {"\xfd", 2, 1},
              {"zero", 0, 1},
              {"nan", std::nan(""), 1},
              {"guess", 1, 0}}});
  save(odd, record_at(HUGE_VAL));
  save(odd, {{"", {2}}, "absent", {{"a", 1, 1}}});
  const History history = open().load(odd);
  ASSERT_EQ(history.records().size(), 1U);
  EXPECT_EQ(history.records()[0].timings.size(), 1U);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(StoredHistory, DropsTheOldestRecordsAndSlowestAlternatives) {
  save(subject, record_at(-1));
  HistoryStore store = open();
  for (unsigned i = 1; i < most_records_per_subject; ++i)
    store.remember(subject, record_at(i));
  store.save();
  Record wide = record_at(0);
  for (int i = 100; i > 0; --i)
    wide.timings.push_back({std::to_string(i), static_cast<double>(i), 1});
  save(subject, wide);

  const History history = open().load(subject);
  ASSERT_EQ(history.records().size(), most_records_per_subject);
  const Record &first = history.records().front();
  EXPECT_EQ(first.problem, wide.problem);
  EXPECT_NE(first.timing_of("30"), nullptr);
  EXPECT_EQ(first.timing_of("31"), nullptr);
}

TEST_F(StoredHistory, DropsTheOldestSubjectsWhenFull) {
  save({"old", ""}, record_at(1));
  HistoryStore store = open();
  Record large = record_at(1);
  large.problem.tag.assign(4000, 't');
  for (int i = 0; i < 3000; ++i)
    store.remember({std::to_string(i), ""}, large);
  store.save();
  EXPECT_LT(content().size(), 1.05 * most_history_bytes);
  HistoryStore next = open();
  EXPECT_TRUE(next.load({"old", ""}).records().empty());
  EXPECT_FALSE(next.load({"0", ""}).records().empty());
}

} // namespace
} // namespace apollo::runtime
