#include "search/invocation.hpp"
#include "specifications.hpp"

#include <gtest/gtest.h>

namespace apollo::tune {
namespace {

Parameter parameter_of(const std::string &json) {
  return specification_of(R"("command": ["run", "{x}"], "parameters": {"x": )" +
                          json + "}")
      .parameters.front();
}

std::string values_of(const std::string &json) {
  std::string text;
  for (const Value &value : parameter_of(json).values)
    text += value.text + ';';
  return text;
}

TEST(Parameter, RangesAddOrMultiply) {
  EXPECT_EQ(values_of(R"({"from": -1, "to": 2})"), "-1;0;1;2;");
  EXPECT_EQ(values_of(R"({"from": 3, "to": 3})"), "3;");
  EXPECT_EQ(values_of(R"({"from": 0, "to": 10, "step": 4})"), "0;4;8;");
  EXPECT_EQ(values_of(R"({"from": 3, "to": 40, "times": 2})"), "3;6;12;24;");
  EXPECT_EQ(values_of(R"({"from": 1e6, "to": 1e15, "times": 1e9})"),
            "1000000;1000000000000000;");
}

TEST(Parameter, FractionsAreAsTheUserWouldWriteThem) {
  EXPECT_EQ(values_of(R"({"from": -0.3, "to": 0.3, "step": 0.1})"),
            "-0.3;-0.2;-0.1;0;0.1;0.2;0.3;");
  EXPECT_EQ(values_of(R"({"from": 1e-5, "to": 1e-3, "times": 10})"),
            "0.00001;0.0001;0.001;");
  EXPECT_EQ(values_of(R"({"from": 100, "to": 121, "times": 1.1})"),
            "100;110;121;");
}

TEST(Parameter, NumbersAreOrderedUnlessTheySayOtherwise) {
  EXPECT_EQ(values_of(R"({"values": [8, -100000, 2.5]})"), "-100000;2.5;8;");
  EXPECT_TRUE(parameter_of(R"({"values": [8, 2]})").is_ordered);
  EXPECT_EQ(values_of(R"({"values": [8, 2], "ordered": false})"), "8;2;");
  EXPECT_FALSE(parameter_of(R"({"values": ["a", 2]})").is_ordered);
  EXPECT_EQ(values_of(R"({"values": ["8k", "1M"], "ordered": true})"),
            "8k;1M;");
}

TEST(Parameter, RefusesWhatCannotBeMeant) {
  for (const auto &[json, cause] :
       std::vector<std::pair<const char *, const char *>>{
           {R"([1, 2])", R"("x" must be {"values")"},
           {R"({"values": []})", "has no values"},
           {R"({"values": [1, "1"]})", R"("1" is given twice)"},
           {R"({"values": [true]})", "text in quotes"},
           {R"({"values": [18446744073709551615]})", "would be rounded"},
           {R"({"values": [1], "to": 2})", R"("to" is not one of)"},
           {R"({"from": 1})", R"(lacks "to")"},
           {R"({"from": 2, "to": 1})", "is above"},
           {R"({"from": 1, "to": 2, "step": 0})", "must be above 0"},
           {R"({"from": 1, "to": 2, "step": 1e-30})", "too small"},
           {R"({"from": 0, "to": 2, "times": 2})", R"("from" above 0)"},
           {R"({"from": 1, "to": 2, "times": 1})", "must be above 1"},
           {R"({"from": 1, "to": 2, "step": 1, "times": 2})", "not both"},
           {R"({"from": 1, "to": 1e12})", "more than 100000 values"}})
    EXPECT_ERROR(parameter_of(json), cause);
}

TEST(Specification, MistakesHaveTheirLine) {
  const std::string start = R"("parameters": {"x": {"values": [1]}},)"
                            "\n";
  const std::string sound = R"("command": ["run", "{x}"], )";
  for (const auto &[rest, cause] :
       std::vector<std::pair<std::string, std::string>>{
           {R"("command": "run {x}")", R"(no shell splits "command")"},
           {R"("command": [])", R"("command" is empty)"},
           {R"("command": ["{y}"])", R"(in "{y}": "y" is not a parameter)"},
           {R"("command": ["{x"])", R"(in "{x": a brace has no partner)"},
           {R"("command": ["{x}\r"])", "a control character"},
           {R"("command": ["{x}\u001B"])", "a control character"},
           {sound + R"("timout": 1)", R"("timout" is not one of)"},
           {sound + R"("timeout": 0)", R"("timeout" must be above 0)"},
           {sound + R"("repeats": 0)", R"("repeats" must be from 1)"},
           {sound + R"("method": "best")", R"("best" is not one of)"},
           {sound + R"("environment": {"A=B": 1})", R"("A=B" is not the name)"},
           {sound + R"("cost": {"goal": "max"})", R"("cost" needs either)"},
           {sound + R"("cost": {"file": "f", "pattern": "(a"})", R"(in "(a")"},
           {sound + R"("cost": {"file": "f", "pattern": "\\d"})",
            R"(in "\d": \d is not in POSIX's syntax)"}})
    EXPECT_ERROR(specification_of(start + rest), "s.json:3: " + cause);
  EXPECT_ERROR(specification_of(start + R"("command": ["run"])"),
               "s.json:2: {x} is in neither");
}

TEST(Invocation, FillsInValuesAndLeavesOutEmptyOnes) {
  const Specification specification = specification_of(R"(
    "command": ["run", "{x}", "", "-o={x}", "{{{x}}}", 2],
    "environment": {"A": "{x}", "B": ""},
    "parameters": {"x": {"values": ["", "it's {x} $HOME"]}})");
  EXPECT_EQ(shell_line(make_invocation(specification, {0})),
            "env -u A B= run '' -o= '{}' 2");
  EXPECT_EQ(make_invocation(specification, {1}).arguments,
            (Texts{"run", "it's {x} $HOME", "", "-o=it's {x} $HOME",
                   "{it's {x} $HOME}", "2"}));
}

TEST(Invocation, PassesOnADeleteCharacter) {
  const Specification specification =
      specification_of("\"command\": [\"run\", \"\x7F{x}\"],"
                       R"("parameters": {"x": {"values": ["\u007F"]}})");
  EXPECT_EQ(make_invocation(specification, {0}).arguments,
            (Texts{"run", "\x7F\x7F"}));
}

Specification cube_with(const std::string &constraints) {
  return specification_of(R"("parameters": {"a": {"from": 1, "to": 10000},
    "b": {"from": 1, "to": 10000}, "c": {"from": 1, "to": 10000}},
    "command": ["run", "{a}", "{b}", "{c}"], "constraints": [)" +
                          constraints + "]");
}

TEST(Combinations, ConstraintsPruneAHugeProduct) {
  EXPECT_EQ(describe_all(cube_with(R"("c == a + b", "b == 2 * a", "a <= 2")")),
            (Texts{"a=1 b=2 c=3", "a=2 b=4 c=6"}));
}

TEST(Combinations, TooManyOrNoneAreAnError) {
  EXPECT_ERROR(describe_all(cube_with("")),
               "s.json:2: there are more than 1000000 combinations");
  EXPECT_ERROR(describe_all(cube_with(R"("a < 0")")), "no combination meets");
  EXPECT_ERROR(describe_all(cube_with(R"("c < 0")"), {10, 50'000}),
               "undecided after 50000 values");
}

} // namespace
} // namespace apollo::tune
