#include "compare/outputs.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace apollo::tune {
namespace {

OutputCheck check_of(const std::vector<std::string> &as_written,
                     const std::vector<std::string> &tuned) {
  Outputs outputs({});
  for (const std::string &text : as_written) {
    std::istringstream stream(text);
    outputs.add_as_written(stream);
  }
  for (const std::string &text : tuned) {
    std::istringstream stream(text);
    outputs.add_tuned(stream);
  }
  return outputs.check();
}

bool differs(const std::vector<std::string> &as_written,
             const std::vector<std::string> &tuned) {
  return !check_of(as_written, tuned).changes.empty();
}

TEST(Outputs, ATimingDoesNotHideTheResultBesideIt) {
  const std::vector<std::string> runs{"energy 1.5 in 0.31 s",
                                      "energy 1.5 in 0.35 s"};
  EXPECT_FALSE(differs(runs, {"energy 1.5 in   0.1 s"}));
  EXPECT_EQ(check_of(runs, {"energy 1.5 in 0.1 s"}).varying_lines, 1U);
  EXPECT_TRUE(differs(runs, {"energy 1.6 in 0.1 s"}));
  EXPECT_TRUE(differs(runs, {"energy -1.5 in 0.1 s"}));
  EXPECT_TRUE(differs(runs, {"energy nan in 0.1 s"}));
}

TEST(Outputs, OneWrongRunIsEnough) {
  EXPECT_TRUE(differs({"x 1", "x 1"}, {"x 1", "x 2", "x 1"}));
}

TEST(Outputs, MissingAndExtraLinesCount) {
  EXPECT_TRUE(differs({"a\nb", "a\nb"}, {"a"}));
  EXPECT_TRUE(differs({"a", "a"}, {"a\na"}));
  EXPECT_TRUE(differs({"a", "a"}, {"a\nwarning"}));
  EXPECT_FALSE(differs({"a", "a"}, {"a\napollo: warning: of its own"}));
}

TEST(Outputs, RoundingIsToldApart) {
  const OutputCheck check =
      check_of({"1.000000000000001"}, {"1.000000000000003"});
  EXPECT_TRUE(check.changes.empty());
  EXPECT_NEAR(check.rounding, 2e-15, 1e-15);
  EXPECT_TRUE(differs({"hash 123456789012345"}, {"hash 123456789012346"}));
  EXPECT_TRUE(
      differs({"hash 18446744073709551614"}, {"hash 18446744073709551615"}));
}

TEST(Outputs, ANoisyResultIsStillCompared) {
  const std::vector<std::string> runs{"sum 1.000001", "sum 1.000002"};
  EXPECT_FALSE(differs(runs, {"sum 1.000004"}));
  EXPECT_TRUE(differs(runs, {"sum 1.1"}));
}

TEST(Outputs, RanksMayPrintInAnyOrder) {
  const std::vector<std::string> runs{"rank 0: 5.5 in 0.3\nrank 1: 7.5 in 0.4",
                                      "rank 1: 7.5 in 0.2\nrank 0: 5.5 in 0.5"};
  EXPECT_FALSE(differs(runs, {"rank 1: 7.5 in 0.1\nrank 0: 5.5 in 0.1"}));
  EXPECT_TRUE(differs(runs, {"rank 1: 5.5 in 0.1\nrank 0: 7.5 in 0.1"}));
}

TEST(Outputs, ACoarseWallTimeIsKnownByItsName) {
  EXPECT_FALSE(differs({"Elapsed time = 2 s", "Elapsed time = 2 s"},
                       {"Elapsed time = 1 s"}));
  EXPECT_TRUE(differs({"time = 0.02", "time = 0.02"}, {"time = 0.01"}));
}

TEST(Outputs, OnlyTheTimingOfALineIsExcused) {
  EXPECT_FALSE(differs({"took 3 ms", "took 3 ms"}, {"took 900 us"}));
  EXPECT_TRUE(differs({"at 1.2345 s", "at 1.2345 s"}, {"at 1.2346 s"}));
  EXPECT_TRUE(
      differs({"e 1.5 elapsed 3", "e 1.5 elapsed 4"}, {"e 9.5 elapsed 2"}));
  EXPECT_TRUE(differs({"Runtime errors: 0"}, {"Runtime errors: 17"}));
  EXPECT_TRUE(
      differs({"18446744073709551614 in 3 s", "18446744073709551614 in 4 s"},
              {"18446744073709551615 in 2 s"}));
}

TEST(Outputs, AResidualMustStaySmall) {
  EXPECT_FALSE(differs({"error 1e-16", "error 3e-16"}, {"error 2e-15"}));
  EXPECT_TRUE(differs({"error 1e-16", "error 3e-16"}, {"error 0.73"}));
}

TEST(Outputs, AnotherOrderIsNoted) {
  EXPECT_TRUE(check_of({"1\n2", "1\n2"}, {"2\n1"}).is_reordered);
  EXPECT_FALSE(check_of({"1\n2", "2\n1"}, {"2\n1"}).is_reordered);
}

TEST(Outputs, WordsThatVaryAnywayArePassedOver) {
  EXPECT_FALSE(
      differs({"in /tmp/abc\nx 1", "in /tmp/def\nx 1"}, {"in /tmp/xyz\nx 1"}));
  EXPECT_TRUE(
      differs({"in /tmp/abc\nx 1", "in /tmp/def\nx 1"}, {"in /tmp/xyz\nx 2"}));
  EXPECT_TRUE(differs({"run abc: 1.5", "run def: 1.5"}, {"run xyz: nan"}));
}

} // namespace
} // namespace apollo::tune
