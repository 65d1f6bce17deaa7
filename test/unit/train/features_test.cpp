// Which application features a kernel's tree asks for.
#include "recording.hpp"
#include "train/features.hpp"

#include <gtest/gtest.h>

#include <functional>

namespace apollo::tune {
namespace {

/// Sets a launch's features, and says whether `static` is then 2x slower.
using Imbalance = std::function<bool(Features &, Dice &, int run)>;

/// `seq` wins below about 4,000 indices. Above, `static` beats `dynamic` by a
/// fifth, unless the launch is uneven.
runtime::Tree tree_under(const Imbalance &is_uneven, unsigned seed = 1) {
  constexpr int launches = 3000;
  Recording recording;
  Dice dice(seed);
  for (int run = 0; run < 2; ++run) {
    recording.start_run();
    for (int launch = 0; launch < launches; ++launch) {
      Features features{{"app.timestep", std::floor(launch / 10.0)},
                        {"app.patch_id", dice.whole_below(200)}};
      const double imbalance = is_uneven(features, dice, run) ? 2 : 1;
      const std::uint64_t size = dice.size();
      const auto work = static_cast<double>(size);
      const double noise = dice.noise() * (run == 0 ? 1 : 1.4);
      if (launch % 3 == 0)
        recording.add("seq", size, noise * 10 * work, features);
      else if (launch % 3 == 1)
        recording.add("static", size, noise * (3e4 + (imbalance * 2.5 * work)),
                      features);
      else
        recording.add("dynamic", size, noise * (4e4 + (3 * work)), features);
    }
  }
  return recording.tree();
}

double timestep_in(Features &features) {
  return std::get<double>(features["app.timestep"]);
}

TEST(Features, AreNotAskedForWhenTheyDoNotMatter) {
  for (unsigned seed = 1; seed <= 10; ++seed)
    EXPECT_EQ(features_of(tree_under([](auto &&...) { return false; }, seed)),
              Names{"num_indices"})
        << seed;
}

TEST(Features, ABurstOfLoadInOneRunIsNoEffectOfTheTimestep) {
  const auto burst = [](Features &features, Dice &, int run) {
    return run == 1 && timestep_in(features) < 150;
  };
  EXPECT_EQ(features_of(tree_under(burst)), Names{"num_indices"});
}

TEST(Features, APhaseOfEveryRunIsFound) {
  const runtime::Tree tree = tree_under([](Features &features, Dice &, int) {
    return timestep_in(features) > 113;
  });
  EXPECT_EQ(features_of(tree), (Names{"app.timestep", "num_indices"}));
  EXPECT_EQ(choice_for(tree, 5e5, {{"app.timestep", 107.0}}), "static");
  EXPECT_EQ(choice_for(tree, 5e5, {{"app.timestep", 120.0}}), "dynamic");
}

TEST(Features, AreAskedForOnlyAtSizesWhereTheyMatter) {
  const runtime::Decider tree(tree_under([](Features &features, auto &&...) {
    return timestep_in(features) > 113;
  }));
  ASSERT_EQ(tree.features().front(), "num_indices");
  const std::vector<runtime::FeatureView> small{{1500}, {200}};
  EXPECT_EQ(tree.decide(small.data()).consulted, 1U);
}

TEST(Features, AValueInTheMiddleIsFound) {
  const runtime::Tree tree =
      tree_under([](Features &features, Dice &dice, int) {
        const double material = dice.whole_below(5);
        features["app.material"] = material;
        return material == 2;
      });
  EXPECT_EQ(features_of(tree), (Names{"app.material", "num_indices"}));
  for (const double material : {0, 1, 2, 3, 4})
    EXPECT_EQ(choice_for(tree, 5e5, {{"app.material", material}}),
              material == 2 ? "dynamic" : "static");
}

TEST(Features, SeveralTextsAreFound) {
  const std::vector<std::string> names{"noh", "sedov", "sod", "triple"};
  const runtime::Tree tree =
      tree_under([&](Features &features, Dice &dice, int) {
        const auto index = static_cast<std::size_t>(dice.whole_below(4));
        features["text.problem"] = names[index];
        return index % 2 == 1;
      });
  for (std::size_t index = 0; index < names.size(); ++index)
    EXPECT_EQ(choice_for(tree, 5e5, {{"text.problem", names[index]}}),
              index % 2 == 1 ? "dynamic" : "static");
}

TEST(Features, MissingIsNotZero) {
  const runtime::Tree tree =
      tree_under([](Features &features, Dice &dice, int) {
        if (dice.uniform() < 0.3)
          return true;
        features["app.level"] = dice.whole_below(3);
        return false;
      });
  EXPECT_EQ(choice_for(tree, 5e5), "dynamic");
  for (const double level : {-1, 0, 2, 9})
    EXPECT_EQ(choice_for(tree, 5e5, {{"app.level", level}}), "static");
}

TEST(Features, AMissingTextIsFound) {
  const runtime::Tree tree =
      tree_under([](Features &features, Dice &dice, int) {
        if (dice.uniform() < 0.3)
          return true;
        features["text.region"] = std::to_string(dice.whole_below(50));
        return false;
      });
  EXPECT_EQ(choice_for(tree, 5e5), "dynamic");
  EXPECT_EQ(choice_for(tree, 5e5, {{"text.region", "new"}}), "static");
}

TEST(Features, OneThatIsConstantInEachRunIsFound) {
  const runtime::Tree tree =
      tree_under([](Features &features, Dice &, int run) {
        features["text.problem"] = run == 0 ? "sod" : "sedov";
        return run == 1;
      });
  EXPECT_EQ(choice_for(tree, 5e5, {{"text.problem", "sod"}}), "static");
  EXPECT_EQ(choice_for(tree, 5e5, {{"text.problem", "sedov"}}), "dynamic");
}

TEST(Features, TheLeastSizeOfEachClassIsInIt) {
  for (unsigned size_class = 3; size_class < 64; ++size_class) {
    EXPECT_EQ(class_of(smallest_in_class(size_class)), size_class);
    EXPECT_EQ(class_of(smallest_in_class(size_class) - 1), size_class - 1);
  }
}

TEST(Features, WorkIsConstantInAClass) {
  Recording recording;
  recording.add("seq", 1535, 1);
  recording.use_kernel("compiled", {{"op.func_size", 10}});
  recording.add("seq", 1535, 1);
  const Feature work(recording.table, "work");
  EXPECT_TRUE(std::isnan(work.at(0).number));
  EXPECT_EQ(work.at(1).number, 10240);
}

} // namespace
} // namespace apollo::tune
