#include "mpi/collectives/tree.hpp"

namespace apollo::mpi::detail::collectives {
namespace {

/// Bounds the length of a program. Longer messages get longer segments.
constexpr int most_segments = 2048;
constexpr int most_segments_ahead = 8;

/// The ranks from `begin` up to `end`. Below the root, the first one leads.
struct Subtree {
  int begin;
  int end;

  int middle() const { return begin + ((end - begin + 1) / 2); }
  bool holds(int rank) const { return begin <= rank && rank < end; }
};

std::vector<Subtree> binomial_branches(Subtree rest, int leader) {
  std::vector<Subtree> branches;
  while (rest.end - rest.begin > 1) {
    const Subtree lower{rest.begin, rest.middle()};
    const Subtree upper{rest.middle(), rest.end};
    branches.insert(branches.begin(), lower.holds(leader) ? upper : lower);
    rest = lower.holds(leader) ? lower : upper;
  }
  return branches;
}

/// Each adjoins the leader or an earlier one. Some may be empty.
std::vector<Subtree> branches_of(Method shape, Subtree whole, int leader) {
  if (shape == Method::binomial)
    return binomial_branches(whole, leader);
  const Subtree below{whole.begin, leader};
  const Subtree above{leader + 1, whole.end};
  if (shape == Method::binary && below.begin == below.end)
    return {{above.begin, above.middle()}, {above.middle(), above.end}};
  if (shape == Method::binary && above.begin == above.end)
    return {{below.middle(), below.end}, {below.begin, below.middle()}};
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
    : segment_bytes(MPI_Count{algorithm.portion} * 1024), order(order),
      rank(rank), ranks(ranks) {
  // Where the order is free, counting from the root balances the tree.
  const int origin = order == Order::any ? root : 0;
  const int position = (rank - origin + ranks) % ranks;
  Subtree subtree{0, ranks};
  int leader = root - origin;
  while (leader != position) {
    parent = (leader + origin) % ranks;
    for (const Subtree &branch : branches_of(algorithm.method, subtree, leader))
      if (branch.holds(position))
        subtree = branch;
    leader = subtree.begin;
  }
  for (const Subtree &branch : branches_of(algorithm.method, subtree, leader))
    if (branch.begin != branch.end)
      children.push_back((branch.begin + origin) % ranks);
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

void Tree::reduce(Program &program, const Block &own,
                  const Block &result) const {
  const int length = segment_length(own);
  // One segment may still be leaving while the next is combined.
  const int sets = length < own.count ? 2 : 1;
  const int room = children.empty() ? 0 : length;
  std::vector<Block> partials;
  std::vector<Block> spares;
  for (int set = 0; set < sets; ++set) {
    partials.push_back(program.reserve(parent ? room : 0, *own.type));
    spares.push_back(program.reserve(room, *own.type));
  }

  for (MPI_Aint first = 0; first < own.count; first += length) {
    const int count =
        static_cast<int>(std::min<MPI_Aint>(length, own.count - first));
    const auto set = (first / length) % 2;
    Fold fold(program, own.part(first, count),
              parent ? partials[set].part(0, count) : result.part(first, count),
              spares[set].part(0, count), order, rank, children);
    for (const int child : children)
      fold.take(child);
    program.wait();
    if (parent)
      send_up(program, fold.value(), first / length, *parent);
    else
      fold.store_result();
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
      program.send(segment, *child);
  }
  program.wait();
}

} // namespace apollo::mpi::detail::collectives
