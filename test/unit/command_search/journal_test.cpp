#include "search/journal.hpp"
#include "specifications.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <sstream>

namespace apollo::tune {
namespace {

class JournalTest : public testing::Test {
protected:
  JournalTest() { runtime::make_folder(folder); }
  ~JournalTest() override { std::filesystem::remove_all(folder); }

  static Specification with(const std::string &more,
                            const std::string &values = R"("a", "b")") {
    return specification_of(R"("command": ["run", "{x}"], )" + more +
                            R"("parameters": {"x": {"values": [)" + values +
                            "]}}");
  }

  void record(const std::vector<RunOutcome> &outcomes) {
    const Specification specification = with("");
    Journal journal(path, specification, false, notes);
    for (const RunOutcome &outcome : outcomes)
      journal.record({0}, outcome);
  }

  std::string recalled(const Specification &specification = with(""),
                       bool retries = false, std::size_t value = 0) {
    Journal journal(path, specification, retries, notes);
    std::ostringstream text;
    while (const auto outcome = journal.recall({value}))
      text << outcome->number << outcome->cause << ';';
    return text.str();
  }

  std::string content() const { return runtime::read_file(path, 1'000'000); }

  using Kind = RunOutcome::Kind;
  const RunOutcome one{Kind::measured, 1, ""};
  const RunOutcome two{Kind::measured, -2.5, ""};
  const std::string folder = testing::TempDir() + runtime::unique_token();
  const std::string path = folder + "/s.journal";
  std::ostringstream notes;
};

TEST_F(JournalTest, SurvivesACutAtEveryByteAfterItsHeading) {
  record({one, two});
  const std::string whole = content();
  const std::size_t first = whole.find('\n');
  const std::size_t second = whole.find('\n', first + 1);
  for (std::size_t size = first; size <= whole.size(); ++size) {
    runtime::replace_file(path, whole.substr(0, size));
    record({{Kind::measured, 7, ""}});
    EXPECT_EQ(recalled(), std::string(size >= second ? "1;" : "") +
                              (size >= whole.size() - 1 ? "-2.5;" : "") + "7;");
  }
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "cut short", notes.str());
}

TEST_F(JournalTest, LeavesOtherFilesAndDamageAsTheyAre) {
  record({one});
  const std::string sound = content();
  for (const auto &[text, cause] :
       std::vector<std::pair<std::string, std::string>>{
           {"my thesis", "s.journal:1: cannot read it as a journal"},
           {R"({"format": "apollo-journal-2"})", "from a newer Apollo"},
           {sound + "{\n", "s.journal:3: invalid JSON"}}) {
    runtime::replace_file(path, text);
    EXPECT_ERROR(recalled(), cause);
    EXPECT_EQ(content(), text);
  }
}

TEST_F(JournalTest, RefusesRunsOfSomethingElse) {
  record({one});
  EXPECT_ERROR(recalled(with(R"("environment": {"A": 1},)")),
               R"("environment" in s.json has changed)");
  EXPECT_ERROR(recalled(with(R"("cost": {"stream": "stdout"},)")),
               R"("cost" in s.json has changed)");
  EXPECT_ERROR(recalled(specification_of(R"("command": ["run{x}"],
                   "parameters": {"x": {"values": ["a"]}})")),
               R"("command" in s.json has changed)");
  EXPECT_EQ(recalled(with(R"("method": "factorial", "repeats": 2,)")), "1;");
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "warning", notes.str());
}

TEST_F(JournalTest, FollowsValuesWhenTheirListChanges) {
  record({one});
  EXPECT_EQ(recalled(with("", R"("c", "a")"), false, 0), "");
  EXPECT_EQ(recalled(with("", R"("c", "a")"), false, 1), "1;");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "the parameters have changed",
                      notes.str());
}

TEST_F(JournalTest, KnowsAValueByItsStoredSpelling) {
  const Specification raw = with("", "\"\x7F\"");
  Journal(path, raw, false, notes).record({0}, one);
  EXPECT_EQ(recalled(raw), "1;");
  EXPECT_EQ(recalled(with("", R"("\\x7f")")), "1;");
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "warning", notes.str());
  EXPECT_ERROR(with("", R"("\u007f", "\\x7f")"), "is given twice");
}

TEST_F(JournalTest, AFailureStandsUntilItIsTriedAgain) {
  record({one, {Kind::failed, 0, " oh\nno"}});
  EXPECT_EQ(recalled(), "1;0 oh\nno;");
  EXPECT_EQ(recalled(with(""), true), "1;");
  record({two, {Kind::timed_out, 5, " s"}});
  EXPECT_EQ(recalled(with(R"("timeout": 5,)")), "1;-2.5;5 s;");
  EXPECT_EQ(recalled(with(R"("timeout": 6,)")), "1;-2.5;");
}

} // namespace
} // namespace apollo::tune
