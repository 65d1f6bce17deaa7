#include "store/loaded_model.hpp"

#include "models.hpp"
#include "support.hpp"

#include <cfenv>
#include <cmath>
#include <deque>
#include <fstream>
#include <random>

namespace apollo::runtime {
namespace {

class ModelLibrary : public InFolder {
protected:
  std::string compile(const std::string &source,
                      const std::string &flags = "-shared") const {
    const std::string command =
        "cd '" + folder + "' && ${CXX:-c++} -O1 -fPIC -Wall -Wextra -Werror " +
        flags + " m.cpp -o m.so";
    put("m.cpp", source);
    EXPECT_EQ(std::system(command.c_str()), 0);
    return path("m.so");
  }
  testing::AssertionResult is_refused(const std::string &image,
                                      const std::string &words) const {
    std::ofstream(path("bad.so"), std::ios::binary) << image;
    return refuses([&] { load_model(path("bad.so")); }, 0, words);
  }
};

class RandomTrees {
public:
  Tree tree(unsigned depth, bool is_full) {
    Tree node = leaf_of({{pick(texts), 1}, {"other", 1 + (++nodes / 7.0)}});
    if (depth > 0 && (is_full || random() % 5 != 0)) {
      if (random() % 3 == 0)
        node.text = pick(texts);
      node.feature =
          pick(node.text ? text_prefixes : number_prefixes) + pick(texts);
      node.threshold = pick(numbers);
      node.missing_is_yes = random() % 2 == 0;
      node.branches = {tree(depth - 1, is_full), tree(depth - 1, is_full)};
    }
    return node;
  }

  FeatureView value() {
    switch (random() % 5) {
    case 0:
      return {};
    case 1:
    case 2:
      return {pick(numbers), nullptr};
    default:
      return {NAN, stored.emplace_back(storable_text(pick(texts))).c_str()};
    }
  }

  const std::vector<std::string> texts = hostile_texts();

private:
  template <class Item> const Item &pick(const std::vector<Item> &items) {
    return items[random() % items.size()];
  }

  const std::vector<double> numbers = {
      0, -0.0, 0.1, 0.1 + 0.2, 0.3, -7, 5e-324, 1e300, 1.2345678901234568e20};
  const std::vector<std::string> text_prefixes = {"text.", "int", "text._"};
  const std::vector<std::string> number_prefixes = {"app.", "op.", "linux"};
  std::mt19937 random{1};
  int nodes = 0;
  std::deque<std::string> stored;
};

std::string spelled(const Decision &decision) {
  std::string result = std::to_string(decision.consulted);
  for (const Choice &choice : decision)
    result += ' ' + std::string(choice.variant) + number_text(choice.cost);
  return result;
}

void expect_alike(const Decider *json, const Decider *library,
                  RandomTrees &random, int trials) {
  ASSERT_TRUE(json != nullptr && library != nullptr);
  ASSERT_EQ(json->features(), library->features());
  std::vector<FeatureView> values(json->features().size());
  for (int trial = 0; trial < trials; ++trial) {
    for (FeatureView &value : values)
      value = random.value();
    std::feclearexcept(FE_INVALID);
    const Decision decisions[] = {json->decide(values.data()),
                                  library->decide(values.data())};
    ASSERT_EQ(std::fetestexcept(FE_INVALID), 0);
    ASSERT_EQ(spelled(decisions[0]), spelled(decisions[1]));
  }
}

TEST_F(ModelLibrary, DecidesAsTheJsonDoes) {
  RandomTrees random;
  Model model{"\"\n\\", {}, random.tree(7, true)};
  for (const std::string &text : random.texts)
    model.kernels.push_back({text, text, text, text, random.tree(3, false)});
  const LoadedModel json = load_model(put("m.json", model_json(model, "f")));
  const LoadedModel library = load_model(compile(model_source(model, "f")));

  EXPECT_EQ(json.machine, model.machine);
  EXPECT_EQ(library.machine, model.machine);
  ASSERT_TRUE(json.general && library.general);
  EXPECT_GT(json.general->features().size(), 64U);
  expect_alike(&*json.general, &*library.general, random, 300);
  for (const std::string &text : random.texts)
    expect_alike(json.find(text, text).tree, library.find(text, text).tree,
                 random, 200);
  EXPECT_TRUE(library.find("plain", "other").body_changed);
}

TEST_F(ModelLibrary, IsFoundByPathAndOutlivesItsFile) {
  Model model = small_model();
  compile(model_source(model, "f"));
  const auto previous = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  const LoadedModel first = load_model("m.so");
  std::filesystem::resize_file("m.so", 0);
  model.machine = "second";
  model.kernels.clear();
  compile(model_source(model, "f"));
  EXPECT_EQ(load_model("m.so").machine, "second");
  EXPECT_TRUE(refuses([] { load_model("libm.so.6"); }, 0, "No such file"));
  std::filesystem::current_path(previous);

  const FeatureView values[] = {{5, nullptr}, {}};
  EXPECT_EQ(spelled(first.find("k", "b").tree->decide(values)),
            "1 seq1 omp3.5");
}

TEST_F(ModelLibrary, DamageIsFoundBeforeLoading) {
  install_model_library(compile(model_source(small_model(), "f")),
                        path("sealed.so"));
  EXPECT_EQ(load_model(path("sealed.so")).machine, "m");
  const std::string plain = get("m.so");
  const std::string sealed = get("sealed.so");
  for (std::size_t at = 0; at < plain.size(); at += 97) {
    ASSERT_TRUE(is_refused(plain.substr(0, at), "damaged")) << at;
    std::string flipped = sealed;
    flipped[at] ^= 1;
    ASSERT_TRUE(is_refused(flipped, "damaged")) << at;
  }
  EXPECT_TRUE(is_refused(sealed.substr(0, sealed.size() - 1), "stray bytes"));
  std::string foreign = plain;
  foreign[18] ^= 1;
  EXPECT_TRUE(is_refused(foreign, "another kind of processor"));
  EXPECT_TRUE(is_refused(replaced(plain, "apollo_model_1", "apollo_model_2"),
                         "newer Apollo"));
  EXPECT_TRUE(refuses([&] { load_model(path("m.cpp")); }, 1, "this is C++"));
  EXPECT_TRUE(refuses([&] { load_model(put("m.json", "// A note\n{}")); }, 1,
                      "invalid JSON"));
}

TEST_F(ModelLibrary, AForeignLibraryRunsNoCode) {
  const std::string source =
      "__attribute__((constructor)) void start() { __builtin_trap(); }";
  compile(source);
  EXPECT_TRUE(is_refused(get("m.so"), "not an Apollo model"));
  compile(source, "-c");
  EXPECT_TRUE(is_refused(get("m.so"), "not a shared library"));
}

} // namespace
} // namespace apollo::runtime
