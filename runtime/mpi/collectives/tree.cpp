#include "mpi/collectives/tree.hpp"

#include "mpi/collectives/partial_results.hpp"

namespace apollo::mpi::detail::collectives {
namespace {

/// Bounds the length of a schedule. Longer messages get longer segments.
constexpr int max_segments = 2048;
constexpr int max_segments_ahead = 8;

/// Regrouping holds several values at once, so it never takes whole buffers.
constexpr int kib_when_regrouping = 512;

/// Below the root, the first rank of a subtree leads it.
using Subtree = RankRange;

int middle_of(Subtree subtree) {
  return subtree.begin + ((subtree.end - subtree.begin + 1) / 2);
}

std::vector<Subtree> binomial_branches(Subtree rest, int leader, int ranks) {
  const Grouping grouping(ranks);
  std::vector<Subtree> branches;
  while (rest.end - rest.begin > 1) {
    const auto [with_leader, other] = grouping.split(rest, leader);
    branches.insert(branches.begin(), other);
    rest = with_leader;
  }
  return branches;
}

/// Each adjoins the leader or an earlier one. Some may be empty.
std::vector<Subtree> branches_of(TreeShape shape, Subtree whole, int leader,
                                 int ranks) {
  if (shape == TreeShape::binomial)
    return binomial_branches(whole, leader, ranks);
  const Subtree below{whole.begin, leader};
  const Subtree above{leader + 1, whole.end};
  if (shape == TreeShape::binary && below.begin == below.end)
    return {{above.begin, middle_of(above)}, {middle_of(above), above.end}};
  if (shape == TreeShape::binary && above.begin == above.end)
    return {{middle_of(below), below.end}, {below.begin, middle_of(below)}};
  if (shape != TreeShape::linear)
    return {above, below};

  std::vector<Subtree> leaves;
  for (int rank = above.begin; rank < above.end; ++rank)
    leaves.push_back({rank, rank + 1});
  for (int rank = below.end; rank > below.begin; --rank)
    leaves.push_back({rank - 1, rank});
  return leaves;
}

/// One rank's place in a tree.
struct TreeNode {
  TreeNode(const Tree &tree, int rank, int ranks) {
    // Where the order is free, counting from the root balances the tree.
    const int origin = tree.order == Order::any ? tree.root : 0;
    const int position = (rank - origin + ranks) % ranks;
    Subtree subtree{0, ranks};
    int leader = tree.root - origin;
    while (leader != position) {
      parent = (leader + origin) % ranks;
      for (const Subtree &branch :
           branches_of(tree.shape, subtree, leader, ranks))
        if (branch.holds(position))
          subtree = branch;
      leader = subtree.begin;
    }
    for (const Subtree &branch :
         branches_of(tree.shape, subtree, leader, ranks))
      if (branch.begin != branch.end) {
        children.push_back((branch.begin + origin) % ranks);
        subtrees.push_back(branch);
      }
  }

  std::optional<int> parent;
  std::vector<int> children;     ///< The nearest first.
  std::vector<Subtree> subtrees; ///< By child.
};

/// Whether the subtrees differ from the terms that have to be computed.
bool regroups(const Tree &tree, int ranks) {
  return tree.order != Order::any && tree.shape != TreeShape::binomial &&
         ranks > 2;
}

/// The first element of each, and their number.
std::vector<std::pair<int, int>> segments_of(const Block &whole,
                                             const Tree &tree, int ranks) {
  const MPI_Count bytes =
      MPI_Count{1024} * (tree.segment_kib == 0 && regroups(tree, ranks)
                             ? kib_when_regrouping
                             : tree.segment_kib);
  int length = whole.count;
  if (bytes != 0 && whole.bytes() > bytes)
    length = std::max(static_cast<int>(bytes / whole.type->size()),
                      ((whole.count - 1) / max_segments) + 1);
  std::vector<std::pair<int, int>> segments;
  for (int first = 0; first < whole.count; first += segments.back().second)
    segments.emplace_back(first, std::min(length, whole.count - first));
  return segments;
}

/// These two combine one segment, with `slots` as their scratch memory, and
/// return what this rank passes on.
Blocks accumulate(Schedule &schedule, const TreeNode &node, Operands operands,
                  Blocks &slots) {
  const Block &own = operands.own;
  if (node.children.empty())
    return {own};
  while (slots.size() < (node.parent ? 2 : 1))
    slots.push_back(schedule.reserve(own.count, *own.type));
  if (node.parent)
    operands.result = slots[1].part(0, own.count);
  Accumulator sum(schedule, operands, slots[0], node.children);
  for (const int child : node.children)
    sum.add(child);
  return {sum.value()};
}

Blocks regroup(Schedule &schedule, const TreeNode &node,
               const Operands &operands, Blocks &slots) {
  PartialResults partials(schedule, slots, operands.own, operands.order);
  for (std::size_t i = 0; i < node.children.size(); ++i)
    partials.add(node.children[i], node.subtrees[i]);
  return partials.values();
}

} // namespace

void tree_reduce(Schedule &schedule, const Tree &tree, const Block &own,
                 const Block &result) {
  const int ranks = schedule.ranks;
  const TreeNode node(tree, schedule.rank, ranks);
  // One segment may still be leaving while the next is combined.
  std::array<Blocks, 2> slots;
  int number = 0;
  for (const auto &[first, count] : segments_of(own, tree, ranks)) {
    const Operands segment =
        Operands{own, result, tree.order}.part(first, count);
    const Blocks values =
        regroups(tree, ranks)
            ? regroup(schedule, node, segment, slots[number % 2])
            : accumulate(schedule, node, segment, slots[number % 2]);
    schedule.wait();
    ++number;
    // Segments that MPI sends eagerly would pile up at a parent, a whole buffer
    // from each child. With two ranks that is no more than any broadcast
    // queues.
    const bool throttles = ranks > 2 && number % max_segments_ahead == 0;
    for (const Block &value : values)
      if (!node.parent)
        schedule.copy(value, segment.result);
      else if (throttles)
        schedule.send_synchronously(value, *node.parent);
      else
        schedule.send(value, *node.parent);
  }
  schedule.wait();
}

void tree_bcast(Schedule &schedule, const Tree &tree, const Block &data) {
  const TreeNode node(tree, schedule.rank, schedule.ranks);
  for (const auto &[first, count] : segments_of(data, tree, schedule.ranks)) {
    const Block segment = data.part(first, count);
    if (node.parent)
      schedule.receive(segment, *node.parent);
    schedule.wait();
    // The farthest child has the most to pass on.
    for (auto child = node.children.rbegin(); child != node.children.rend();
         ++child)
      schedule.send(segment, *child);
  }
  schedule.wait();
}

std::vector<Algorithm> tree_algorithms(
    int ranks, MPI_Count bytes,
    const std::function<void(Schedule &, TreeShape, int segment_kib)> &build) {
  std::vector<Algorithm> algorithms;
  const auto add = [&](const char *name, TreeShape shape) {
    for (const int kib : {0, 8, 64, 512}) {
      const MPI_Count segment = MPI_Count{kib} * 1024;
      const bool is_cut = kib != 0 && bytes > segment;
      // Along a chain, the later segments overlap the first.
      const MPI_Count piece =
          shape == TreeShape::chain && is_cut ? segment : bytes;
      const bool is_series =
          shape == TreeShape::linear || shape == TreeShape::chain;
      algorithms.push_back(
          {name, [=](Schedule &schedule) { build(schedule, shape, kib); },
           is_series ? cost_of_series(ranks - 1, piece, bytes, ranks) : 1,
           (ranks <= 2 && shape != TreeShape::binomial) ||
               (kib != 0 && !is_cut),
           kib});
    }
  };
  add("binomial", TreeShape::binomial);
  add("linear", TreeShape::linear);
  add("binary", TreeShape::binary);
  add("chain", TreeShape::chain);
  return algorithms;
}

} // namespace apollo::mpi::detail::collectives
