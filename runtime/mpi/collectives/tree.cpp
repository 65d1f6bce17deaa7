#include "mpi/collectives/tree.hpp"

#include "mpi/collectives/partial_results.hpp"

namespace apollo::mpi::detail::collectives {
namespace {

/// Bounds the length of a program. Longer messages get longer segments.
constexpr int most_segments = 2048;
constexpr int most_segments_ahead = 8;

/// Regrouping holds several values at once, so it never takes whole buffers.
constexpr int kib_when_regrouping = 512;

/// Below the root, the first rank of a subtree leads it.
using Subtree = RankRun;

int middle_of(Subtree subtree) {
  return subtree.begin + ((subtree.end - subtree.begin + 1) / 2);
}

std::vector<Subtree> binomial_branches(Subtree rest, int leader, int ranks) {
  const Grouping grouping(ranks);
  std::vector<Subtree> branches;
  while (rest.end - rest.begin > 1) {
    const Subtree lower{rest.begin, grouping.middle_of(rest)};
    const Subtree upper{lower.end, rest.end};
    branches.insert(branches.begin(), lower.holds(leader) ? upper : lower);
    rest = lower.holds(leader) ? lower : upper;
  }
  return branches;
}

/// Each adjoins the leader or an earlier one. Some may be empty.
std::vector<Subtree> branches_of(Method shape, Subtree whole, int leader,
                                 int ranks) {
  if (shape == Method::binomial)
    return binomial_branches(whole, leader, ranks);
  const Subtree below{whole.begin, leader};
  const Subtree above{leader + 1, whole.end};
  if (shape == Method::binary && below.begin == below.end)
    return {{above.begin, middle_of(above)}, {middle_of(above), above.end}};
  if (shape == Method::binary && above.begin == above.end)
    return {{middle_of(below), below.end}, {below.begin, middle_of(below)}};
  if (shape != Method::linear)
    return {above, below};

  std::vector<Subtree> leaves;
  for (int rank = above.begin; rank < above.end; ++rank)
    leaves.push_back({rank, rank + 1});
  for (int rank = below.end; rank > below.begin; --rank)
    leaves.push_back({rank - 1, rank});
  return leaves;
}

} // namespace

Tree::Tree(const Algorithm &algorithm, Order order, int root, int rank,
           int ranks)
    : regroups(order != Order::any && algorithm.method != Method::binomial &&
               ranks > 2),
      segment_bytes(MPI_Count{1024} * (regroups && algorithm.portion == 0
                                           ? kib_when_regrouping
                                           : algorithm.portion)),
      order(order), rank(rank), ranks(ranks) {
  // Where the order is free, counting from the root balances the tree.
  const int origin = order == Order::any ? root : 0;
  const int position = (rank - origin + ranks) % ranks;
  Subtree subtree{0, ranks};
  int leader = root - origin;
  while (leader != position) {
    parent = (leader + origin) % ranks;
    for (const Subtree &branch :
         branches_of(algorithm.method, subtree, leader, ranks))
      if (branch.holds(position))
        subtree = branch;
    leader = subtree.begin;
  }
  for (const Subtree &branch :
       branches_of(algorithm.method, subtree, leader, ranks))
    if (branch.begin != branch.end)
      children.push_back({(branch.begin + origin) % ranks, branch});
}

int Tree::segment_length(const Block &whole) const {
  if (segment_bytes == 0 || whole.bytes() <= segment_bytes)
    return whole.count;
  return std::max(static_cast<int>(segment_bytes / whole.type->size()),
                  ((whole.count - 1) / most_segments) + 1);
}

/// Segments that MPI sends eagerly would pile up at a parent, a whole buffer
/// from each child. With two ranks that is no more than any broadcast queues.
void Tree::send_up(Program &program, const Block &segment, MPI_Aint number,
                   int to) const {
  if (ranks > 2 && (number + 1) % most_segments_ahead == 0)
    program.send_synchronously(segment, to);
  else
    program.send(segment, to);
}

std::vector<Block> Tree::fold(Program &program, const Block &own,
                              const Block &result, Slots &slots) const {
  if (children.empty())
    return {own};
  while (slots.size() < (parent ? 2 : 1))
    slots.push_back(program.reserve(own.count, *own.type));
  std::vector<int> peers;
  peers.reserve(children.size());
  for (const Child &child : children)
    peers.push_back(child.rank);
  Fold fold(program, own, parent ? slots[1].part(0, own.count) : result,
            slots[0].part(0, own.count), order, rank, peers);
  for (const int peer : peers)
    fold.take(peer);
  return {fold.value()};
}

std::vector<Block> Tree::regroup(Program &program, const Block &own,
                                 Slots &slots) const {
  PartialResults partials(program, slots, own, order, rank, ranks);
  for (const Child &child : children)
    partials.take(child.rank, child.subtree);
  return partials.values();
}

void Tree::reduce(Program &program, const Block &own,
                  const Block &result) const {
  const int length = segment_length(own);
  // One segment may still be leaving while the next is combined.
  std::array<Slots, 2> sets;
  for (MPI_Aint first = 0; first < own.count; first += length) {
    const int count =
        static_cast<int>(std::min<MPI_Aint>(length, own.count - first));
    const MPI_Aint number = first / length;
    const Block operand = own.part(first, count);
    const Block target = result.part(first, count);
    Slots &slots = sets[number % 2];
    const std::vector<Block> values =
        regroups ? regroup(program, operand, slots)
                 : fold(program, operand, target, slots);
    program.wait();
    for (const Block &value : values)
      if (parent)
        send_up(program, value, number, *parent);
      else
        program.copy(value, target);
  }
  program.wait();
}

void Tree::broadcast(Program &program, const Block &data) const {
  const int length = segment_length(data);
  for (MPI_Aint first = 0; first < data.count; first += length) {
    const Block segment = data.part(first, static_cast<int>(std::min<MPI_Aint>(
                                               length, data.count - first)));
    if (parent)
      program.receive(segment, *parent);
    program.wait();
    // The farthest child has the most to pass on.
    for (auto child = children.rbegin(); child != children.rend(); ++child)
      program.send(segment, child->rank);
  }
  program.wait();
}

} // namespace apollo::mpi::detail::collectives
