// Draws a decision tree.
#include "report/formatting.hpp"
#include "report/page.hpp"
#include "store/text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace apollo::tune {
namespace {

using runtime::Tree;

constexpr std::size_t most_drawn_splits = 31;
constexpr std::size_t most_drawn_ranks = 3;
constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The values of one feature that lead to `node`.
struct Branch {
  const Tree *node;
  double above = -unbounded;
  double at_most = unbounded;
  /// Set if the feature must equal this text.
  const std::string *text = nullptr;
  bool takes_missing = true;
};

std::string size_range(const Branch &branch) {
  const std::string first =
      count_text(std::max(0.0, std::floor(branch.above) + 1));
  const std::string end =
      count_text(std::max(0.0, std::floor(branch.at_most) + 1));
  if (branch.above == -unbounded)
    return "under " + end;
  if (branch.at_most == unbounded)
    return first + " or more";
  return first + " to " + count_text(std::max(0.0, std::floor(branch.at_most)));
}

std::string condition_text(const Tree &split, const Branch &branch) {
  // A launch always has a size, and it is whole.
  if (!split.text && split.feature == "num_indices")
    return size_range(branch);
  std::string text;
  if (split.text)
    text = branch.text != nullptr ? "“" + shortened(*branch.text, 80) + "”"
                                  : "any other";
  if (branch.above != -unbounded)
    text = "> " + runtime::number_text(branch.above);
  if (branch.at_most != unbounded)
    text += (text.empty() ? "≤ " : " and ≤ ") +
            runtime::number_text(branch.at_most);
  return branch.takes_missing ? text + ", or unset" : text;
}

class TreeWriter {
public:
  TreeWriter(Markup &out, const Tree &tree, const Palette &palette)
      : out(out), palette(palette) {
    std::vector<const Tree *> by_depth{&tree};
    for (std::size_t next = 0; next < by_depth.size(); ++next)
      if (const Tree &node = *by_depth[next];
          !node.is_leaf() && drawn_splits.size() < most_drawn_splits) {
        drawn_splits.insert(&node);
        by_depth.insert(by_depth.end(), {&node.yes(), &node.no()});
      }
  }

  void write_node(const Tree &node) {
    if (node.is_leaf())
      return write_leaf(node);
    if (drawn_splits.count(&node) == 0) {
      out << R"(<div class="leaf"><small>)" << node.leaf_count()
          << " more leaves</small></div>";
      return;
    }
    out << R"(<div class="question">)" << shortened(node.feature, 80)
        << "</div><ul>";
    write_branches(node, Branch{&node});
    out << "</ul>";
  }

private:
  void write_branches(const Tree &split, const Branch &branch) {
    const Tree &node = *branch.node;
    if (drawn_splits.count(&node) == 0 || node.feature != split.feature ||
        node.text.has_value() != split.text.has_value() ||
        branch.text != nullptr) {
      out << R"(<li><div class="answer">)" << condition_text(split, branch)
          << "</div>";
      write_node(node);
      out << "</li>";
      return;
    }
    Branch yes = branch;
    Branch no = branch;
    yes.node = &node.yes();
    no.node = &node.no();
    (node.missing_is_yes ? no : yes).takes_missing = false;
    if (node.text) {
      yes.text = &*node.text;
    } else {
      yes.at_most = std::min(branch.at_most, node.threshold);
      no.above = std::max(branch.above, node.threshold);
    }
    write_branches(split, yes);
    write_branches(split, no);
  }

  void write_leaf(const Tree &leaf) {
    const std::string &best = leaf.ranking.front().variant;
    out << R"(<div class="leaf )" << palette.class_of(best) << R"(">)";
    palette.write_label(out, best);
    const std::size_t ranks = std::min(leaf.ranking.size(), most_drawn_ranks);
    out << " <small>";
    for (std::size_t rank = 1; rank < ranks; ++rank)
      out << (rank == 1 ? "then " : ", ")
          << shortened(leaf.ranking[rank].variant, 48) << "&nbsp;"
          << ratio_text(leaf.ranking[rank].cost);
    out << "</small></div>";
  }

  Markup &out;
  const Palette &palette;
  std::set<const Tree *> drawn_splits;
};

} // namespace

void write_tree(Markup &out, const runtime::Tree &tree,
                const Palette &palette) {
  out << R"(<div class="tree">)";
  TreeWriter(out, tree, palette).write_node(tree);
  out << "</div>";
}

} // namespace apollo::tune
