// A trained model as plain data, and its files. Every failure is a StoreError.
#pragma once

#include "store/error.hpp"
#include "store/text.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

inline constexpr Format model_format{"apollo-model", 1};
inline constexpr std::size_t most_tree_depth = 64; ///< Splits on one path.
inline constexpr std::size_t most_tree_nodes = 65535;
inline constexpr std::size_t most_tree_features = 256;

struct RankedVariant {
  std::string variant;
  double cost = 1; ///< Relative to the best. Finite and above zero.
};

/// A split with its two subtrees, or a leaf.
struct Tree {
  std::string feature; ///< The name of a column of the samples.
  /// A split tests whether the feature is at most `threshold` or, if there is a
  /// `text`, whether it equals that.
  double threshold = 0;
  std::optional<std::string> text;
  bool missing_is_yes = false;
  std::vector<Tree> branches;
  /// Of a leaf: best first, not empty, each variant once.
  std::vector<RankedVariant> ranking;

  bool is_leaf() const { return branches.empty(); }
  const Tree &yes() const { return branches.front(); }
  const Tree &no() const { return branches.back(); }
  /// Each node, then those under its `yes`, then those under its `no`.
  std::vector<const Tree *> nodes() const;
  std::size_t leaf_count() const { return (nodes().size() + 1) / 2; }
  /// Those that it tests, each once, in the order of nodes().
  std::vector<std::string> features() const;
};

struct KernelTree {
  std::string kernel;
  std::string body_hash;
  std::string location;
  std::string func;
  Tree tree;
};

struct Model {
  std::string machine;
  /// Each pair of kernel and body hash once.
  std::vector<KernelTree> kernels;
  std::optional<Tree> general;
};

// These all throw, in the name of the file, if a model breaks the rules above.

/// The content of NAME.json and of NAME.cpp, for replace_file(). `file` is for
/// messages. NAME.cpp compiles with `c++ -O1 -shared -fPIC`.
std::string model_json(const Model &model, const std::string &file);
std::string model_source(const Model &model, const std::string &file);

Model parse_model(std::string_view json, const std::string &file);
Model read_model(const std::string &path);

/// Replaces `path` with the library that the compiler left in `compiled`, and
/// a checksum by which load_model() knows any damage.
void install_model_library(const std::string &compiled,
                           const std::string &path);

} // namespace apollo::runtime
