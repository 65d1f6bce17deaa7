// A model ready to decide, from NAME.json or NAME.so.
#pragma once

#include "store/error.hpp"
#include "support/feature_values.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

struct Model;
struct Tree;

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

class Decider {
public:
  virtual ~Decider() = default;

  /// The column names of what it reads: at most `most_tree_features`.
  const std::vector<std::string> &features() const { return names; }

  /// Takes a value for each of features(), in that order. Allocates nothing,
  /// and any number of threads may call it.
  virtual Decision decide(const FeatureView *values) const = 0;

protected:
  std::vector<std::string> names;
};

/// `tree` must keep the rules of model.hpp.
std::unique_ptr<Decider> make_decider(Tree tree);

class LoadedModel {
public:
  struct Match {
    const Decider *tree; ///< Null if this kernel and body have none.
    bool body_changed;   ///< The kernel has a tree for another body only.
  };

  /// From a model in memory, which it copies.
  explicit LoadedModel(const Model &model);

  const std::string &machine() const { return machine_key; }
  Match find(std::string_view kernel, std::string_view body_hash) const;
  /// May be null.
  const Decider *general() const { return general_tree.get(); }

private:
  friend LoadedModel load_model_library(const std::string &path,
                                        std::string_view image);
  LoadedModel() = default;

  template <class Value>
  using ByText = std::map<std::string, Value, std::less<>>;
  std::string machine_key;
  ByText<ByText<std::unique_ptr<Decider>>> trees;
  std::unique_ptr<Decider> general_tree;
};

/// Takes either form, told apart by content, and throws StoreError. `path` is
/// never searched for.
LoadedModel load_model(const std::string &path);

} // namespace apollo::runtime
