// A model ready to decide, from NAME.json or NAME.so.
#pragma once

#include "store/model.hpp"
#include "support/feature_values.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

// A compiled model shares the layout of these two, and of FeatureView.

struct Choice {
  const char *variant;
  double cost; ///< Relative to the best.
};

/// A range of choices, best first, that lives as long as its model.
struct Decision {
  const Choice *choices;
  std::uint64_t count;
  /// The feature_bit() of each feature that was tested on the way.
  std::uint64_t consulted;

  const Choice *begin() const { return choices; }
  const Choice *end() const { return choices + count; }
};

/// The last bit stands for every feature from the 64th on.
constexpr std::uint64_t feature_bit(std::size_t index) {
  return std::uint64_t{1} << (index < 63 ? index : 63);
}

/// One tree of a model.
class Decider {
public:
  using Function = Decision (*)(const FeatureView *);

  /// `tree` must keep the rules of model.hpp.
  explicit Decider(Tree tree);
  Decider(std::vector<std::string> features, Function compiled)
      : names(std::move(features)), compiled(compiled) {}

  /// The column names of what it reads: at most `most_tree_features`.
  const std::vector<std::string> &features() const { return names; }

  /// Takes a value for each of features(), in that order. Allocates nothing,
  /// and any number of threads may call it.
  Decision decide(const FeatureView *values) const;

private:
  /// A node of `source`, with its names looked up.
  struct Node {
    const Tree *tree = nullptr;
    std::size_t feature = 0;
    std::vector<Node> branches;
    std::vector<Choice> choices;
  };
  Node resolve(const Tree &tree) const;

  std::vector<std::string> names;
  Function compiled = nullptr;
  std::unique_ptr<const Tree> source;
  Node root;
};

struct LoadedModel {
  struct Match {
    const Decider *tree; ///< Null if this kernel and body have none.
    bool body_changed;   ///< The kernel has a tree for another body only.
  };
  Match find(std::string_view kernel, std::string_view body_hash) const;

  std::string machine;
  /// By kernel, and then by body hash.
  std::map<std::string, std::map<std::string, Decider>> trees;
  std::optional<Decider> general;
};

/// `model` must be as parse_model() gives it.
LoadedModel load_model(Model model);

/// Takes either form, told apart by content, and throws StoreError. `path` is
/// never searched for.
LoadedModel load_model(const std::string &path);

} // namespace apollo::runtime
