#include "Emit/Identifiers.h"

#include <gtest/gtest.h>

namespace apollo {
namespace {

using Names = std::vector<std::string>;

KernelPlan planWith(const Names &Expressions) {
  KernelPlan Plan;
  Plan.Names.emplace_back();
  for (const std::string &Expression : Expressions)
    Plan.Names.push_back({Expression});
  Plan.Data.Inputs.resize(Plan.Names.size());
  return Plan;
}

/// Without the closure's own.
Names identifiers(const Names &Expressions) {
  const Names All = identifiersOf(planWith(Expressions));
  return {All.begin() + 1, All.end()};
}

TEST(Identifiers, StayCloseToTheExpression) {
  EXPECT_EQ(identifiers({"bvc", "mesh->x", "(*grid).rows[2]", "ns::table"}),
            (Names{"bvc", "mesh_x", "grid_rows_2", "ns_table"}));
}

TEST(Identifiers, AreNeverEmptyNumericOrReserved) {
  EXPECT_EQ(identifiers({"", "_2d", "__a__b_", "\xCF\x81"}),
            (Names{"input", "input2d", "a_b", "input_1"}));
}

TEST(Identifiers, AreDistinct) {
  EXPECT_EQ(identifiers({"a.x", "a->x", "a_x_1", "a_x"}),
            (Names{"a_x", "a_x_1", "a_x_1_1", "a_x_2"}));
}

TEST(Identifiers, AvoidEachOthersSections) {
  EXPECT_EQ(identifiers({"x", "x_section"}), (Names{"x", "x_section_1"}));
  EXPECT_EQ(identifiers({"x_section", "x"}), (Names{"x_section", "x_1"}));
}

TEST(Identifiers, AvoidKeywords) {
  EXPECT_EQ(identifiers({"new_", "_default", "xor_", "asm_"}),
            (Names{"new_1", "default_1", "xor_1", "asm_1"}));
  EXPECT_EQ(identifiers({"concept_", "noexcept_", "bool_", "co_await_"}),
            (Names{"concept_1", "noexcept_1", "bool_1", "co_await_1"}));
}

TEST(Identifiers, AvoidTheNamesOfGeneratedCode) {
  for (const std::string Name :
       {"closure", "data", "begin", "end", "launch", "min", "i", "j2", "t1"})
    EXPECT_EQ(identifiers({Name}), Names{Name + "_1"});
}

TEST(Identifiers, AVariableKeepsItsNameFromWhatLeadsToIt) {
  KernelPlan Plan = planWith({"x", "x", "y", "y"});
  Plan.Data.Inputs[1].Leads = Plan.Data.Inputs[3].Leads = Input::Target::Object;
  Plan.Names[1].IsReference = true;
  EXPECT_EQ(identifiersOf(Plan), (Names{"closure", "x_ref", "x", "y_1", "y"}));
}

TEST(Quote, EscapesWhatALiteralCannotHold) {
  EXPECT_EQ(quote(""), R"("")");
  EXPECT_EQ(quote("a \"b\"\\c\n"), R"("a \"b\"\\c\n")");
  // A hexadecimal escape would swallow the digit behind it.
  EXPECT_EQ(quote("\303\2511"), R"("\303\2511")");
}

} // namespace
} // namespace apollo
