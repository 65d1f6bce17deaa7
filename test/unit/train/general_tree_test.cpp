#include "recording.hpp"
#include "train/general_tree.hpp"
#include "train/training.hpp"

#include <gtest/gtest.h>

namespace apollo::tune {
namespace {

/// Threads pay from a work of 40,000. Division makes `simd` lose.
void add_kernel(Recording &recording, int number, bool divides) {
  const double instructions = 5 + (7 * number);
  recording.use_kernel("k" + std::to_string(number),
                       {{"op.func_size", instructions},
                        {"op.divsd", divides ? 2 : 0},
                        {"op.lea", (number * 7) % 5}});
  for (double size = 16; size < 1e6; size *= 2) {
    const double work = size * instructions;
    recording.add_exact(std::llround(size),
                        {{"seq", work},
                         {"simd", work * (divides ? 1.5 : 0.7)},
                         {"omp", 20000 + (0.25 * work)}});
  }
}

runtime::Tree general_tree_of(const Recording &recording) {
  const Dataset dataset = recording.dataset();
  return GeneralTreeFitter(dataset).fit().value_or(runtime::Tree{});
}

TEST(GeneralTree, ChoosesByWorkAndIgnoresIdleInstructions) {
  Recording recording;
  for (int number = 0; number < 12; ++number)
    add_kernel(recording, number, false);
  const runtime::Tree tree = general_tree_of(recording);
  EXPECT_EQ(features_of(tree), Names{"work"});
  EXPECT_EQ(choice_for(tree, 0, {{"work", 40000.0}}), "simd");
  EXPECT_EQ(choice_for(tree, 0, {{"work", 50000.0}}), "omp");
}

TEST(GeneralTree, UsesAnInstructionThatMatters) {
  Recording recording;
  for (int number = 0; number < 12; ++number)
    add_kernel(recording, number, number % 2 == 0);
  const runtime::Tree tree = general_tree_of(recording);
  EXPECT_EQ(features_of(tree), (Names{"op.divsd", "work"}));
  EXPECT_EQ(choice_for(tree, 0, {{"work", 1e3}, {"op.divsd", 0.0}}), "simd");
  EXPECT_EQ(choice_for(tree, 0, {{"work", 1e3}, {"op.divsd", 5.0}}), "seq");
}

TEST(GeneralTree, DrawsNoRuleFromOneOddKernel) {
  Recording recording;
  for (int number = 0; number < 12; ++number)
    add_kernel(recording, number, number == 5);
  EXPECT_EQ(features_of(general_tree_of(recording)), Names{"work"});
}

// Over both kernels `omp` costs less than `seq`, but not where `simd` lacks.
TEST(GeneralTree, RanksNextWhatIsBestWhereTheFirstIsNotLegal) {
  Recording recording;
  recording.use_kernel("a", {{"op.func_size", 1}});
  recording.add_exact(1000, {{"simd", 1000}, {"seq", 3000}, {"omp", 1300}});
  recording.use_kernel("b", {{"op.func_size", 1}});
  recording.add_exact(1000, {{"seq", 1000}, {"omp", 1300}});
  std::string order;
  for (const auto &[variant, cost] : ranking_for(general_tree_of(recording), 1))
    order += variant + ' ';
  EXPECT_EQ(order, "simd seq omp ");
}

TEST(GeneralTree, LearnsNothingFromAFunctionSet) {
  Recording recording;
  recording.add_exact(1000, {{"quick", 1000}, {"merge", 2000}});
  EXPECT_FALSE(GeneralTreeFitter(recording.dataset()).fit());
  add_kernel(recording, 0, false);
  EXPECT_EQ(ranking_for(general_tree_of(recording), 1000).size(), 3U);
}

TEST(LeavingOneOut, HidesEveryBodyOfTheKernel) {
  Recording recording;
  for (const char *body : {"old", "new"}) {
    recording.use_kernel("a", {{"op.func_size", 1}}, body);
    recording.add_exact(1000, {{"seq", 1000}, {"simd", 3000}});
  }
  recording.use_kernel("b", {{"op.func_size", 1}});
  recording.add_exact(1000, {{"seq", 1500}, {"simd", 1000}});

  const Training training = train_leaving_one_out(recording.dataset());
  ASSERT_EQ(training.model.kernels.size(), 3U);
  EXPECT_EQ(choice_for(training.model.kernels[0].tree, 1000), "simd");
  EXPECT_DOUBLE_EQ(training.kernel_scores[0].regret(), 2);
  EXPECT_DOUBLE_EQ(training.kernel_scores[2].regret(), 0.5);
  EXPECT_DOUBLE_EQ(training.card.model.regret(), 1.5);
}

} // namespace
} // namespace apollo::tune
