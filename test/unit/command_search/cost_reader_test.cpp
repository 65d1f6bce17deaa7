#include "search/cost_reader.hpp"

#include <gtest/gtest.h>

namespace apollo::tune {
namespace {

CostOrCause cost_in(const std::string &text, const char *pattern = nullptr) {
  CostReader reader(pattern != nullptr ? std::optional(CostPattern(pattern))
                                       : std::nullopt);
  for (std::size_t start = 0; start < text.size(); start += 3)
    reader.feed(std::string_view(text).substr(start, 3));
  return reader.finish("stdout");
}

TEST(CostReader, TakesTheLastLine) {
  EXPECT_EQ(cost_in("starting\n1\n  -2.5e-1 \r\n\n"), CostOrCause(-0.25));
  EXPECT_EQ(cost_in("+1.5D+02"), CostOrCause(150.0));
  EXPECT_EQ(cost_in("1\ndone\n"),
            CostOrCause(R"(no cost in stdout: "done" is not a number)"));
  EXPECT_EQ(cost_in("\n"), CostOrCause("stdout is empty"));
}

TEST(CostReader, TakesTheLastMatch) {
  const char *pattern = R"(^time\s*= (\S+) s$)";
  EXPECT_EQ(cost_in("time = 1 s\r\ntime = 2 s\r\nbye", pattern),
            CostOrCause(2.0));
  EXPECT_EQ(cost_in("time = 1 s\ntime = nan s\n", pattern),
            CostOrCause(R"(no cost in stdout: "nan" is not a number)"));
  EXPECT_EQ(cost_in("3\n", pattern),
            CostOrCause("no line of stdout matches the pattern"));
  EXPECT_EQ(cost_in("took 12 s", "[0-9]+"), CostOrCause(12.0));
  EXPECT_EQ(cost_in("8,1.5,7", "^8,([0-9.]+),"), CostOrCause(1.5));
  EXPECT_EQ(cost_in("time.....15", "time\\.*([0-9]+)"), CostOrCause(15.0));
  EXPECT_EQ(cost_in(std::string(2'000'000, 'x') + "\n4 s", "^(.*) s"),
            CostOrCause(4.0));
}

TEST(CostReader, NeverTakesAPartOfANumber) {
  for (const auto &[line, pattern] :
       std::vector<std::pair<const char *, const char *>>{
           {"t 1.5e-03 s", "t ([0-9.]+)"},
           {"t 1.5e-03 s", "([0-9.]+) s"},
           {"t 1.5e-03 s", "([-0-9.]+) s"},
           {"t 1,5 s", "t ([0-9.]+)"},
           {"t 1,500 s", "([0-9.]+) s"},
           {"t 1.5 s", "t ([0-9]+)"},
           {"t .5 s", "([0-9]+) s"},
           {"t -3 s", "([0-9]+) s"},
           {"t 125 s", ".*([0-9]+) s"}}) {
    const CostOrCause cost = cost_in(line, pattern);
    ASSERT_TRUE(std::holds_alternative<std::string>(cost))
        << line << " with " << pattern;
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "only a part of the number",
                        std::get<std::string>(cost));
  }
}

} // namespace
} // namespace apollo::tune
