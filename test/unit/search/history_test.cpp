#include "store/machine.hpp"
#include "tuning/history.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

namespace apollo::runtime {
namespace {

Record won_by(char winner, std::vector<double> coordinates, double others = 2) {
  Record record{{"", std::move(coordinates)}, {winner}, {}};
  for (const char name : {'a', 'b'})
    record.timings.push_back({{name}, name == winner ? 1 : others, 5});
  return record;
}

/// One record at each whole number, but where there is a space.
History line_of(const std::string &winners) {
  std::vector<Record> records;
  for (std::size_t i = 0; i < winners.size(); ++i)
    if (winners[i] != ' ')
      records.push_back(won_by(winners[i], {static_cast<double>(i)}));
  std::reverse(records.begin(), records.end());
  return History(records);
}

std::string winner_of(const Record *record) {
  return record != nullptr ? record->winner : "none";
}

TEST(History, ReachEndsBeforeTheFirstUnrelatedRecord) {
  const History history = line_of("aaabbaa");
  EXPECT_EQ(history.reach(0), 2);
  EXPECT_EQ(line_of("abb").reach(0), 0);
  EXPECT_EQ(line_of("a").reach(0), 0);
}

TEST(History, SmoothingBridgesOneUnrelatedRecord) {
  EXPECT_EQ(line_of("aabaa").reach(0), 4);
  EXPECT_EQ(line_of("aab").reach(0), 1);
  EXPECT_EQ(line_of("aabaa").reach(2), 0);
}

TEST(History, AWinnerIsAcceptableWithinTenPercent) {
  EXPECT_EQ(History({won_by('a', {0}), won_by('b', {3}, 1.09)}).reach(0), 3);
  EXPECT_EQ(History({won_by('a', {0}), won_by('b', {3}, 1.11)}).reach(0), 0);
}

TEST(History, DistanceIsEuclidean) {
  EXPECT_EQ(History({won_by('a', {0, 0}), won_by('a', {3, 4})}).reach(0), 5);
}

TEST(History, WithoutAVoterThereIsNoPrediction) {
  const History history = line_of("aa    bb");
  EXPECT_EQ(winner_of(history.predict_from_closest({"", {1.5}})), "a");
  EXPECT_EQ(winner_of(history.predict_from_similar({"", {5.5}})), "b");
  EXPECT_EQ(winner_of(history.predict_from_closest({"", {3.5}})), "none");
  EXPECT_EQ(winner_of(history.predict_from_similar({"", {3.5}})), "none");
  EXPECT_EQ(winner_of(History().predict_from_similar({"", {0}})), "none");
}

TEST(History, ManyVotersOutweighTheClosest) {
  const History history = line_of("aaabaaa");
  EXPECT_EQ(winner_of(history.find({"", {3}})), "b");
  EXPECT_EQ(winner_of(history.predict_from_closest({"", {3}})), "b");
  EXPECT_EQ(winner_of(history.predict_from_similar({"", {3}})), "a");
}

TEST(History, OneNearVoterOutweighsTwoFarOnes) {
  const History history(
      {won_by('a', {-5}), won_by('b', {0}, 1.05), won_by('a', {5})});
  EXPECT_EQ(winner_of(history.predict_from_similar({"", {0}})), "b");
}

TEST(History, ComparesOnlyEqualTagsAndDimensions) {
  Record tagged = won_by('b', {1});
  tagged.problem.tag = "list";
  const History history({won_by('a', {0}), tagged, won_by('a', {2})});
  EXPECT_EQ(winner_of(history.predict_from_closest({"", {1}})), "a");
  EXPECT_EQ(winner_of(history.predict_from_closest({"list", {1}})), "b");
  EXPECT_EQ(winner_of(history.predict_from_closest({"list", {2}})), "none");
  EXPECT_EQ(winner_of(history.predict_from_closest({"", {1, 0}})), "none");
  EXPECT_EQ(winner_of(history.find({"", {1}})), "none");
}

TEST(Record, ABusyMachineDoesNotChangeRatios) {
  Record record = won_by('a', {0});
  record.absorb({record.problem, "a", {{"a", 5, 10}}});
  EXPECT_EQ(record.winner, "a");
  EXPECT_NEAR(record.timing_of("b")->cost / record.timing_of("a")->cost, 2,
              1e-9);
  EXPECT_EQ(record.timing_of("a")->measurements, 15U);
}

TEST(Record, ARunOutweighsThePastButAStrayDoesNot) {
  Record record = won_by('a', {0});
  record.absorb({record.problem, "b", {{"a", 2, 1}, {"b", 1, 1}}});
  EXPECT_EQ(record.winner, "a");
  record.absorb(won_by('b', {0}));
  EXPECT_EQ(record.winner, "b");
}

TEST(Machine, NamesTheProcessorOnEachArchitecture) {
  const auto model = [](const char *text) {
    std::istringstream cpuinfo(text);
    return cpu_model(cpuinfo);
  };
  EXPECT_EQ(model("model\t: 1\nmodel name\t: EPYC 7763\ncpu MHz\t: 2445.4\n\n"
                  "model name\t: EPYC 7763\n"),
            "EPYC 7763");
  EXPECT_EQ(model("CPU implementer\t: 0x41\nCPU part\t: 0xd4f\n"),
            "0x41 0xd4f");
  EXPECT_EQ(model("cpu\t\t: POWER9\nclock\t\t: 3800MHz\n"), "POWER9");
  EXPECT_EQ(model(""), "unknown CPU");
}

TEST(Machine, KeysDifferByThreads) {
  EXPECT_NE(machine_key(2), machine_key(4));
}

} // namespace
} // namespace apollo::runtime
