// A trained model as plain data, and its files. Every failure is a StoreError.
#pragma once

#include "store/error.hpp"
#include "store/text.hpp"

#include <cstdint>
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

struct TreeNode {
  enum class Kind : std::uint8_t {
    leaf,
    at_most, ///< Is the feature's number <= threshold?
    equals,  ///< Is the feature's text == text?
  };
  Kind kind = Kind::leaf;

  std::string feature; ///< The name of a column of the samples.
  double threshold = 0;
  std::string text;
  bool missing_is_yes = false;
  /// Indices into Tree::nodes.
  std::uint32_t yes = 0;
  std::uint32_t no = 0;

  /// Of a leaf: best first, not empty, each variant once.
  std::vector<RankedVariant> ranking;
};

struct Tree {
  /// The root first, the rest in any order. No node has two parents. Those
  /// that the root does not lead to are not stored.
  std::vector<TreeNode> nodes;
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
