#include "report/tree_view.hpp"

#include "report/formatting.hpp"
#include "store/text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace apollo::tune {
namespace {

using runtime::TreeNode;

constexpr std::size_t most_drawn_splits = 31;
constexpr std::size_t most_drawn_ranks = 3;
constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The values of one feature that lead to `node`.
struct Branch {
  std::uint32_t node;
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

std::string condition_text(const TreeNode &split, const Branch &branch) {
  // A launch always has a size, and it is whole.
  if (split.kind == TreeNode::Kind::at_most && split.feature == "num_indices")
    return size_range(branch);
  std::string text;
  if (split.kind == TreeNode::Kind::equals)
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
  TreeWriter(Markup &out, const runtime::Tree &tree, const Palette &palette)
      : out(out), nodes(tree.nodes), palette(palette), is_drawn(nodes.size()) {
    std::vector<std::uint32_t> by_depth{0};
    std::size_t splits = 0;
    for (std::size_t next = 0; next < by_depth.size(); ++next) {
      const TreeNode &node = nodes[by_depth[next]];
      const bool is_leaf = node.kind == TreeNode::Kind::leaf;
      is_drawn[by_depth[next]] = is_leaf || ++splits <= most_drawn_splits;
      if (!is_leaf && splits <= most_drawn_splits)
        by_depth.insert(by_depth.end(), {node.yes, node.no});
    }
  }

  void write_node(std::uint32_t index) {
    const TreeNode &node = nodes[index];
    if (node.kind == TreeNode::Kind::leaf)
      return write_leaf(node);
    if (!is_drawn[index]) {
      out << R"(<div class="leaf"><small>)" << leaves_under(node)
          << " more leaves</small></div>";
      return;
    }
    out << R"(<div class="question">)" << shortened(node.feature, 80)
        << "</div><ul>";
    write_branches(node, Branch{index});
    out << "</ul>";
  }

private:
  void write_branches(const TreeNode &split, const Branch &branch) {
    const TreeNode &node = nodes[branch.node];
    if (node.kind != split.kind || node.feature != split.feature ||
        branch.text != nullptr || !is_drawn[branch.node]) {
      out << R"(<li><div class="answer">)" << condition_text(split, branch)
          << "</div>";
      write_node(branch.node);
      out << "</li>";
      return;
    }
    Branch yes = branch;
    Branch no = branch;
    yes.node = node.yes;
    no.node = node.no;
    (node.missing_is_yes ? no : yes).takes_missing = false;
    if (node.kind == TreeNode::Kind::equals) {
      yes.text = &node.text;
    } else {
      yes.at_most = std::min(branch.at_most, node.threshold);
      no.above = std::max(branch.above, node.threshold);
    }
    write_branches(split, yes);
    write_branches(split, no);
  }

  void write_leaf(const TreeNode &leaf) {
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

  std::size_t leaves_under(const TreeNode &node) const {
    return node.kind == TreeNode::Kind::leaf
               ? 1
               : leaves_under(nodes[node.yes]) + leaves_under(nodes[node.no]);
  }

  Markup &out;
  const std::vector<TreeNode> &nodes;
  const Palette &palette;
  std::vector<bool> is_drawn;
};

} // namespace

void write_tree(Markup &out, const runtime::Tree &tree,
                const Palette &palette) {
  out << R"(<div class="tree">)";
  TreeWriter(out, tree, palette).write_node(0);
  out << "</div>";
}

} // namespace apollo::tune
