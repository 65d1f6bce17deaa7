#include "store/loaded_model.hpp"

#include "models.hpp"
#include "support.hpp"

#include <cmath>

namespace apollo::runtime {
namespace {

// Files like this one are in users' hands: it must always load.
constexpr const char *small_model_json = R"({
  "format": "apollo-model-1",
  "machine": "m",
  "kernels": [
    {
      "kernel": "k",
      "body_hash": "b",
      "location": "a.cpp:3",
      "func": "f",
      "tree": {
        "feature": "num_indices",
        "at_most": 1023,
        "missing": "no",
        "yes": {"ranking": [["seq", 1], ["omp", 3.5]]},
        "no": {
          "feature": "text.name",
          "equals": "sedov",
          "missing": "yes",
          "yes": {"ranking": [["omp", 1]]},
          "no": {"ranking": [["offload", 1]]}
        }
      }
    }
  ]
}
)";

TEST(ModelJson, IsStable) {
  EXPECT_EQ(model_json(small_model(), "f"), small_model_json);
  EXPECT_EQ(model_json(parse_model(small_model_json, "f"), "f"),
            small_model_json);
}

TEST(ModelJson, DamageHasItsLine) {
  const auto is_refused = [](const char *from, const char *to, std::size_t line,
                             const char *words) {
    return refuses(
        [&] { parse_model(replaced(small_model_json, from, to), "f"); }, line,
        words);
  };
  EXPECT_TRUE(is_refused("model-1", "model-2", 2, "newer Apollo"));
  EXPECT_TRUE(is_refused("body_hash", "body", 5, "lacks \"body_hash\""));
  EXPECT_TRUE(is_refused("1023", "\"1023\"", 12, "must be a number"));
  EXPECT_TRUE(is_refused("at_most", "below", 10, "needs one of"));
  EXPECT_TRUE(is_refused("num_indices", "context", 10, "is text"));
  EXPECT_TRUE(is_refused("text.name", "app.name", 15, "is a number"));
  EXPECT_TRUE(is_refused(": \"yes\"", ": \"left\"", 18, "\"yes\" or \"no\""));
  EXPECT_TRUE(is_refused("3.5", "0", 14, "above zero"));
  EXPECT_TRUE(is_refused(", 3.5", "", 14, "a variant and its cost"));
  EXPECT_TRUE(is_refused("seq", "omp", 14, "ranked twice"));
  EXPECT_TRUE(is_refused("[\"offload\", 1]", "", 20, "empty"));
}

TEST(ModelRules, ABrokenTreeIsNotWritten) {
  const auto is_refused = [](void (*damage)(Tree &), const char *words) {
    Model model = small_model();
    damage(model.kernels[0].tree);
    return refuses([&] { model_json(model, "f"); }, 0, words) &&
           refuses([&] { model_source(model, "f"); }, 0, words);
  };
  EXPECT_TRUE(is_refused([](Tree &tree) { tree = {}; }, "empty"));
  EXPECT_TRUE(is_refused([](Tree &tree) { tree.feature = ""; }, "no feature"));
  EXPECT_TRUE(is_refused([](Tree &tree) { tree.text = "a"; }, "is a number"));
  EXPECT_TRUE(is_refused([](Tree &tree) { tree.threshold = NAN; }, "finite"));
  Model twice = small_model();
  twice.kernels.push_back(twice.kernels[0]);
  EXPECT_TRUE(refuses([&] { model_source(twice, "f"); }, 0, "given twice"));
}

TEST(ModelRules, DepthIsLimited) {
  const auto chain_json = [](std::uint32_t splits) {
    Tree tree = leaf_of({{"omp", 1}});
    for (std::uint32_t index = 0; index < splits; ++index)
      tree = {"stride", 1, std::nullopt, false, {leaf_of({{"seq", 1}}), tree},
              {}};
    return model_json({"m", {{"k", "b", "", "", tree}}, std::nullopt}, "f");
  };
  EXPECT_EQ(parse_model(chain_json(64), "f").kernels[0].tree.nodes().size(),
            129U);
  EXPECT_TRUE(refuses([&] { chain_json(65); }, 0, "64 splits"));
}

TEST(ModelRules, FeaturesAreLimited) {
  const auto full_json = [](int depth) {
    int names = 0;
    const std::function<Tree(int)> grow = [&](int levels) {
      if (levels == 0)
        return leaf_of({{"seq", 1}});
      const auto name = "app." + std::to_string(++names);
      return Tree{name, 1, {}, false, {grow(levels - 1), grow(levels - 1)}, {}};
    };
    return model_json({"m", {}, grow(depth)}, "f");
  };
  EXPECT_NO_THROW(full_json(8));
  EXPECT_TRUE(refuses([&] { full_json(9); }, 0, "256 features"));
}

TEST(LoadedModel, DecidesAndSaysWhatItConsulted) {
  const LoadedModel model = load_model(small_model());
  const Decider &tree = *model.find("k", "b").tree;
  ASSERT_EQ(tree.features(),
            (std::vector<std::string>{"num_indices", "text.name"}));
  const auto decide = [&](double size, const char *name) {
    const FeatureView values[] = {{size, nullptr}, {NAN, name}};
    const Decision decision = tree.decide(values);
    return decision.choices[0].variant + std::to_string(decision.consulted);
  };
  EXPECT_EQ(decide(1023, "sod"), "seq1");
  EXPECT_EQ(decide(1024, "sedov"), "omp3");
  EXPECT_EQ(decide(1024, "sod"), "offload3");
  EXPECT_EQ(decide(1024, ""), "offload3");
  EXPECT_EQ(decide(NAN, nullptr), "omp3");
}

TEST(LoadedModel, TellsAChangedBodyFromAnUnknownKernel) {
  const LoadedModel model = load_model(small_model());
  EXPECT_EQ(model.find("k", "c").tree, nullptr);
  EXPECT_TRUE(model.find("k", "c").body_changed);
  EXPECT_EQ(model.find("j", "b").tree, nullptr);
  EXPECT_FALSE(model.find("j", "b").body_changed);
  EXPECT_FALSE(model.general);
}

} // namespace
} // namespace apollo::runtime
