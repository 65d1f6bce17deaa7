#include "mpi/collectives/gathering.hpp"

#include "mpi/collectives/pairing.hpp"

namespace apollo::mpi::detail::collectives {
namespace {

class Gathering {
public:
  Gathering(Program &program, int rank, const std::vector<Block> &blocks)
      : program(program), rank(rank), ranks(static_cast<int>(blocks.size())),
        blocks(blocks) {}

  void linear(const Block &own) {
    for (int step = 1; step < ranks; ++step)
      program.receive(blocks[wrap(rank - step)], wrap(rank - step));
    for (int step = 1; step < ranks; ++step)
      program.send(own, wrap(rank + step));
  }

  void ring() {
    for (int step = 1; step < ranks; ++step)
      exchange(blocks[wrap(rank - step + 1)], wrap(rank + 1),
               blocks[wrap(rank - step)], wrap(rank - 1));
  }

  /// Datatypes take the place of its final rotation.
  void bruck() {
    for (int held = 1; held < ranks; held *= 2) {
      const int count = std::min(held, ranks - held);
      exchange(run(rank, count), wrap(rank - held), run(rank + held, count),
               wrap(rank + held));
    }
  }

  void recursive_doubling() {
    const Pairing pairing = Pairing::to_power_of_two(ranks);
    among_leaders(pairing, [&](int group) {
      for (int held = 1; held < pairing.groups(); held *= 2) {
        const int first = group - (group % held);
        swap(pairing, group ^ held, first, first ^ held, held);
      }
    });
  }

  /// After the first step, each passes the two blocks that it got last to its
  /// other neighbour.
  void neighbour_exchange() {
    const Pairing pairing = Pairing::to_even(ranks);
    const int groups = pairing.groups();
    if (groups == 1)
      return;
    among_leaders(pairing, [&](int group) {
      swap(pairing, group ^ 1, group, group ^ 1, 1);
      const int home = group - (group % 2);
      int latest = home;
      int side = group % 2 == 0 ? -1 : 1;
      for (int step = 1; step < groups / 2; ++step, side = -side) {
        const int next = (home + side * 2 * ((step + 1) / 2) + groups) % groups;
        swap(pairing, (group + side + groups) % groups, latest, next, 2);
        latest = next;
      }
    });
  }

private:
  int wrap(int peer) const { return (peer + ranks) % ranks; }

  /// The blocks of successive ranks, round the ring.
  Block run(int first, int count) {
    std::vector<Block> parts(count);
    for (int i = 0; i < count; ++i)
      parts[i] = blocks[(first + i) % ranks];
    return program.join(parts);
  }

  void exchange(const Block &sent, int to, const Block &received, int from) {
    program.receive(received, from);
    program.send(sent, to);
    program.wait();
  }

  /// Gives the blocks of `count` groups for those of as many others.
  void swap(const Pairing &pairing, int partner, int given, int taken,
            int count) {
    const auto blocks_from = [&](int group) {
      const int first = pairing.leader_of(group);
      return run(first, pairing.leader_of(group + count) - first);
    };
    const int peer = pairing.leader_of(partner);
    exchange(blocks_from(given), peer, blocks_from(taken), peer);
  }

  template <class Steps>
  void among_leaders(const Pairing &pairing, const Steps &steps) {
    if (pairing.follows(rank))
      return exchange(blocks[rank], rank - 1, run(rank + 1, ranks - 1),
                      rank - 1);
    if (pairing.has_follower(rank)) {
      program.receive(blocks[rank + 1], rank + 1);
      program.wait();
    }
    steps(pairing.group_of(rank));
    if (pairing.has_follower(rank))
      program.send(run(rank + 2, ranks - 1), rank + 1);
  }

  Program &program;
  int rank;
  int ranks;
  const std::vector<Block> &blocks;
};

} // namespace

void write_gathering(Program &program, Method method, int rank,
                     const Block &own, const std::vector<Block> &blocks) {
  Gathering gathering(program, rank, blocks);
  // It alone passes nothing on, so its messages can travel during the copy.
  if (method == Method::linear)
    gathering.linear(own);
  program.copy(own, blocks[rank]);
  if (method == Method::ring)
    gathering.ring();
  else if (method == Method::bruck)
    gathering.bruck();
  else if (method == Method::recursive_doubling)
    gathering.recursive_doubling();
  else if (method == Method::neighbour_exchange)
    gathering.neighbour_exchange();
}

} // namespace apollo::mpi::detail::collectives
