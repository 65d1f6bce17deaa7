#include "recording.hpp"
#include "train/training.hpp"

#include <gtest/gtest.h>

namespace apollo::tune {
namespace {

TEST(Training, ScoresEachRunWithATreeThatNeverSawIt) {
  Recording recording;
  recording.add_exact(1000, {{"a", 1000}, {"b", 1040}}, {}, 3);
  recording.start_run();
  recording.add_exact(1000, {{"a", 1500}, {"b", 1000}});

  const Training training = train_model(recording.dataset());
  EXPECT_EQ(training.evaluated_on_halves, 0U);
  EXPECT_EQ(choice_for(training.model.kernels[0].tree, 1000), "b");
  const Scorecard &card = training.card;
  EXPECT_EQ(card.model.launches, 320);
  EXPECT_EQ(card.model.near_fastest, 240);
  EXPECT_EQ(card.model.fastest, 0);
  EXPECT_EQ(card.confusion,
            (decltype(card.confusion){{{"a", "b"}, 240}, {{"b", "a"}, 80}}));
  EXPECT_EQ(card.constants.at("a").fastest, 240);
}

TEST(Training, WeighsRegretByTimeAndAccuracyByLaunches) {
  Recording recording;
  recording.add_exact(100, {{"a", 100}, {"b", 200}}, {}, 9);
  recording.add_exact(100000, {{"a", 3e5}, {"b", 1e5}});

  const Training training = train_model(recording.dataset());
  EXPECT_EQ(training.evaluated_on_halves, 1U);
  EXPECT_EQ(training.card.model.regret(), 0);
  const Score &always_a = training.card.constants.at("a");
  EXPECT_DOUBLE_EQ(always_a.near_fastest / always_a.launches, 0.9);
  EXPECT_NEAR(always_a.regret(), 2e5 / (900 + 1e5), 1e-9);
  EXPECT_GT(training.kernel_tree_importance.at("num_indices"), 0);
}

TEST(Training, HoldsOutForcedRunsWithOneOfEachVariant) {
  Recording recording;
  for (int round = 0; round < 2; ++round)
    for (const char *variant : {"a", "b", "c"}) {
      recording.start_run();
      recording.add_exact(1000, {{variant, *variant == 'b' ? 1000 : 2000}});
    }
  const Training training = train_model(recording.dataset());
  EXPECT_EQ(training.evaluated_on_halves, 0U);
  EXPECT_EQ(training.card.model.fastest, 240);
}

TEST(Training, GivesNoScoreWhereNothingWasCompared) {
  Recording recording;
  recording.add("seq", 1000, 1000);
  const Training training = train_model(recording.dataset());
  EXPECT_EQ(training.card.model.launches, 0);
  EXPECT_EQ(choice_for(training.model.kernels[0].tree, 1), "seq");
}

TEST(Training, KeepsATreeForEachBody) {
  Recording recording;
  recording.use_kernel("k", {}, "new");
  recording.add_exact(1000, {{"a", 1000}, {"b", 2000}});
  recording.use_kernel("k", {}, "old");
  recording.add_exact(1000, {{"a", 2000}, {"b", 1000}});
  const runtime::Model model = train_model(recording.dataset()).model;
  ASSERT_EQ(model.kernels.size(), 2U);
  EXPECT_EQ(choice_for(model.kernels[0].tree, 1000), "a");
  EXPECT_EQ(choice_for(model.kernels[1].tree, 1000), "b");
}

TEST(Dataset, TakesOneMachine) {
  Recording recording;
  for (const char *machine : {"node, 2 threads", "node, 32 threads"}) {
    recording.start_run(machine);
    recording.add("seq", 1000, 1000);
  }
  EXPECT_THROW(recording.dataset(), std::runtime_error);
  EXPECT_THROW(make_dataset(recording.table, "2 threads"), std::runtime_error);
  EXPECT_THROW(make_dataset(recording.table, "laptop"), std::runtime_error);
  const Dataset dataset = make_dataset(recording.table, "32");
  EXPECT_EQ(dataset.machine, "node, 32 threads");
  EXPECT_EQ(dataset.kernels[0].timings.size(), 1U);
}

} // namespace
} // namespace apollo::tune
