// Every rank gets the same bits: each algorithm either computes an element on
// one rank and sends it round, or has all ranks combine the same operands.
#include "mpi/collectives/partial_results.hpp"
#include "mpi/collectives/patterns.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/reduction.hpp"
#include "mpi/collectives/tree.hpp"

namespace apollo::mpi {
namespace detail::collectives {
namespace {

template <TreeShape Shape>
void reduce_then_bcast(Schedule &schedule, const Operands &operands) {
  const Tree tree{Shape, 0, 0, operands.order};
  tree_reduce(schedule, tree, operands.own, operands.result);
  tree_bcast(schedule, tree, operands.result);
}

void delegate_to_leader(Schedule &schedule, const Operands &operands) {
  schedule.send(operands.own, schedule.rank - 1);
  schedule.wait();
  schedule.receive(operands.result, schedule.rank - 1);
}

/// Combines the peer's operand with this rank's, into the result.
void reduce_from(int peer, Schedule &schedule, const Operands &operands,
                 const Block &spare) {
  Accumulator sum(schedule, operands, spare, {peer});
  sum.add(peer);
  sum.store_result();
}

void recursive_doubling_allreduce(Schedule &schedule,
                                  const Operands &operands) {
  const int rank = schedule.rank;
  const Pairing pairing = Pairing::to_power_of_two(schedule.ranks);
  if (pairing.follows(rank))
    return delegate_to_leader(schedule, operands);
  std::vector<int> peers;
  if (pairing.has_follower(rank))
    peers.push_back(rank + 1);
  for (int bit = 1; bit < pairing.groups(); bit *= 2)
    peers.push_back(pairing.leader_of(pairing.group_of(rank) ^ bit));

  const Block spare = schedule.reserve(operands.own.count, *operands.own.type);
  Accumulator sum(schedule, operands, spare, peers);
  for (const int peer : peers) {
    if (!pairing.follows(peer))
      schedule.send(sum.value(), peer);
    sum.add(peer);
  }
  if (pairing.has_follower(rank))
    schedule.send(sum.value(), rank + 1);
  sum.store_result();
}

/// One of so many nearly equal parts. The last is the longest.
Operands chunk(const Operands &whole, int index, int chunks) {
  const MPI_Aint first = MPI_Aint{whole.own.count} * index / chunks;
  const MPI_Aint end = MPI_Aint{whole.own.count} * (index + 1) / chunks;
  return whole.part(first, static_cast<int>(end - first));
}

/// Rabenseifner's algorithm. Partners split what is left to combine, and then
/// retrace their steps to gather the results.
void halving_doubling(Schedule &schedule, const Operands &operands) {
  const int rank = schedule.rank;
  const Pairing pairing = Pairing::to_power_of_two(schedule.ranks);
  if (pairing.follows(rank))
    return delegate_to_leader(schedule, operands);
  const bool has_follower = pairing.has_follower(rank);
  const Block longest = (has_follower ? operands : chunk(operands, 1, 2)).own;
  const Block spare = schedule.reserve(longest.count, *longest.type);
  Operands kept = operands;
  if (has_follower) {
    reduce_from(rank + 1, schedule, kept, spare);
    kept.own = kept.result;
  }

  struct Split {
    int peer;
    Block kept;
    Block given;
  };
  std::vector<Split> splits;
  for (int bit = 1; bit < pairing.groups(); bit *= 2) {
    const int peer = pairing.leader_of(pairing.group_of(rank) ^ bit);
    const int half = peer < rank ? 1 : 0;
    const Operands given = chunk(kept, 1 - half, 2);
    kept = chunk(kept, half, 2);
    schedule.send(given.own, peer);
    reduce_from(peer, schedule, kept, spare);
    kept.own = kept.result;
    splits.push_back({peer, kept.result, given.result});
  }
  for (auto split = splits.rbegin(); split != splits.rend(); ++split)
    schedule.sendrecv(split->kept, split->peer, split->given, split->peer);
  if (has_follower)
    schedule.send(operands.result, rank + 1);
}

/// Each chunk goes round the ring, and ends at its owner.
void ring_reduce_scatter(Schedule &schedule, const Operands &operands) {
  const int ranks = schedule.ranks;
  const Block spare =
      schedule.reserve((operands.own.count / ranks) + 1, *operands.own.type);
  for (int step = 1; step < ranks; ++step) {
    const Operands sent = chunk(operands, schedule.neighbour(-step), ranks);
    schedule.send(step == 1 ? sent.own : sent.result, schedule.neighbour(1));
    reduce_from(schedule.neighbour(-1), schedule,
                chunk(operands, schedule.neighbour(-step - 1), ranks), spare);
  }
}

/// Sends as many bytes, straight to each owner, which can then keep to the
/// grouping.
void pairwise_reduce_scatter(Schedule &schedule, const Operands &operands) {
  const int ranks = schedule.ranks;
  const Operands owned = chunk(operands, schedule.rank, ranks);
  Blocks slots;
  PartialResults partials(schedule, slots, owned.own, owned.order);
  for (int step = 1; step < ranks; ++step) {
    const int to = schedule.neighbour(step);
    const int from = schedule.neighbour(-step);
    schedule.send(chunk(operands, to, ranks).own, to);
    partials.add(from, {from, from + 1});
  }
  schedule.copy(partials.values().front(), owned.result);
}

void ring_allreduce(Schedule &schedule, const Operands &operands) {
  if (operands.order == Order::any || schedule.ranks == 2)
    ring_reduce_scatter(schedule, operands);
  else
    pairwise_reduce_scatter(schedule, operands);
  Blocks results(schedule.ranks);
  for (int owner = 0; owner < schedule.ranks; ++owner)
    results[owner] = chunk(operands, owner, schedule.ranks).result;
  ring_allgather(schedule, results);
}

class AllreduceOperation final : public Reduction {
public:
  using Reduction::Reduction;

  std::vector<Algorithm> own_algorithms() const override {
    const auto by = [this](void (*algorithm)(Schedule &, const Operands &)) {
      return [this, algorithm](Schedule &schedule) {
        if (ranks == 1)
          return schedule.copy(operand(schedule), result());
        algorithm(schedule, {operand(schedule), result(), order});
      };
    };
    const auto cost = [&](int pieces) {
      return cost_of_series(ranks - 1, layout.bytes / pieces, layout.bytes,
                            ranks);
    };
    const bool is_pair = ranks <= 2;
    return {{"recursive_doubling", by(recursive_doubling_allreduce)},
            {"linear", by(reduce_then_bcast<TreeShape::linear>), cost(1)},
            {"reduce_bcast", by(reduce_then_bcast<TreeShape::binomial>), 1,
             is_pair},
            {"halving_doubling", by(halving_doubling), 1, is_pair},
            {"ring", by(ring_allreduce), cost(ranks)}};
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    call<MPI_Allreduce, MPI_Iallreduce>(request, send, receive, count,
                                        type.handle(), op.handle());
  }
};

} // namespace
} // namespace detail::collectives

using namespace detail::collectives;

Allreduce::Allreduce(int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                     const std::string &implementation)
    : Collective(make_plan<AllreduceOperation>(implementation, "allreduce",
                                               comm, count, datatype, op)) {}

} // namespace apollo::mpi
