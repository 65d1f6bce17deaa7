#include "specifications.hpp"

#include <gtest/gtest.h>

namespace apollo::tune {
namespace {

Specification constrained_by(const std::string &constraint) {
  return specification_of(R"("constraints": [")" + constraint + R"("],
    "command": ["run", "{n}", "{copy}", "{size}"],
    "parameters": {"n": {"values": [6]}, "copy": {"values": ["cma", "none"]},
                   "size": {"values": ["auto", 4]}})");
}

/// With n=6, copy=cma, and size=auto or 4.
bool holds(const std::string &constraint, std::size_t size = 0) {
  const Specification specification = constrained_by(constraint);
  return specification.constraints.front().holds(specification.parameters,
                                                 {0, 0, size});
}

TEST(Constraint, ComputesAsCDoes) {
  for (const char *truth : {"1 + 2 * 3 == 7",
                            "(1 + 2) * 3 == 9",
                            "n - 2 - 1 == 3",
                            "n/3/2 == 1",
                            "n / 4 == 1.5",
                            "n % 4 == 2",
                            "-n < -5",
                            "2 - -n == 8",
                            "n >= 6",
                            "n <= 6",
                            "n > 5",
                            "n != 5",
                            " !(n == 5) ",
                            "1e3 == 1000",
                            "n == 6 || n == 1 && n == 2",
                            "0.1 + 0.2 == 0.3",
                            "0.1 + 0.2 <= 0.3",
                            "4503599627370496 < 4503599627370497",
                            "!!(n > 5)",
                            "- -n == 6",
                            "n*-.5 == -3.",
                            "n\\t>\\n5"})
    EXPECT_TRUE(holds(truth)) << truth;
  for (const char *falsehood :
       {"n > 6", "n < 6", "n != 6", "n >= 7", "7 <= n", "0.1 + 0.2 > 0.3",
        "(n == 6 || n == 1) && n == 2", "n / 0 > 1", "n % 0 == 0",
        "1e308 * 10 == 0.5"})
    EXPECT_FALSE(holds(falsehood)) << falsehood;
}

TEST(Constraint, ComparesText) {
  EXPECT_TRUE(holds("copy == 'cma'"));
  EXPECT_FALSE(holds("'cma' != copy"));
  EXPECT_FALSE(holds("copy == 'none'"));
  EXPECT_TRUE(holds("size == 'auto' && size == size && size != 4"));
  EXPECT_FALSE(holds("size < n || size >= n"));
  EXPECT_TRUE(holds("size < n && size == 4", 1));
}

TEST(Constraint, TextIsComparedBySpellingEvenIfItIsANumber) {
  EXPECT_EQ(describe_all(specification_of(R"("constraints": ["v == '1.10'"],
    "command": ["run", "{v}"],
    "parameters": {"v": {"values": ["1.1", "1.10"]}})")),
            Texts{"v=1.10"});
}

TEST(Constraint, NamesItsMistakes) {
  for (const auto &[constraint, cause] :
       std::vector<std::pair<const char *, const char *>>{
           {"", "at the end"},
           {"n", "it compares nothing"},
           {"n = 6", R"(expected an operator)"},
           {"n > 1 and n < 9", R"(at "and n < 9")"},
           {"n ^ 2 > 1", R"(at "^ 2 > 1")"},
           {"n > 1,5", R"(at ",5")"},
           {"n > 1 ? n < 9 : n > 9", R"(at "? n < 9 : n > 9")"},
           {"n > 1 & n < 9", R"(at "& n < 9")"},
           {"n < 1.000.000", "is not a number"},
           {"n < 4k", R"(at "k")"},
           {"(n > 1", "is not closed"},
           {"copy == 'cma", "a quote is not closed"},
           {"copy == cma", R"("cma" is not a parameter)"},
           {"copy == 'CMA'", R"("CMA" is not a value of "copy")"},
           {"copy == 1", "text can be compared only with a parameter"},
           {"copy < 1", "needs numbers"},
           {"1 < n < 9", "cannot take a comparison"},
           {"n && n > 1", "needs a comparison on each side"},
           {"!n == 1", "needs a condition"}}) {
    EXPECT_ERROR(constrained_by(constraint), "s.json:2: in ");
    EXPECT_ERROR(constrained_by(constraint), cause);
  }
  EXPECT_ERROR(constrained_by(std::string(4000, '(')), "at the end");
}

} // namespace
} // namespace apollo::tune
