#include "mpi/collectives/pairing.hpp"
#include "mpi/collectives/patterns.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/redistribution.hpp"

namespace apollo::mpi {
namespace detail::collectives {
namespace {

// As in ring_allgather(), each rank's own block is in place at the start.

/// The blocks of successive ranks, round the ring, as one message.
Block successive(Schedule &schedule, const Blocks &blocks, int first,
                 int count) {
  Blocks parts(count);
  for (int i = 0; i < count; ++i)
    parts[i] = blocks[(first + i) % schedule.ranks];
  return schedule.join(parts);
}

/// Datatypes take the place of its final rotation.
void bruck(Schedule &schedule, const Blocks &blocks) {
  for (int held = 1; held < schedule.ranks; held *= 2) {
    const int count = std::min(held, schedule.ranks - held);
    const int from = schedule.neighbour(held);
    schedule.sendrecv(successive(schedule, blocks, schedule.rank, count),
                      schedule.neighbour(-held),
                      successive(schedule, blocks, from, count), from);
  }
}

/// Leaders call `steps(group, swap)`. `swap(partner, given, taken, count)`
/// gives a partner the blocks of `count` groups for those of as many others.
template <class Steps>
void among_leaders(Schedule &schedule, const Blocks &blocks,
                   const Pairing &pairing, const Steps &steps) {
  const int rank = schedule.rank;
  const auto all_but = [&](int follower) {
    return successive(schedule, blocks, follower + 1, schedule.ranks - 1);
  };
  const auto of_groups = [&](int group, int count) {
    const int first = pairing.leader_of(group);
    return successive(schedule, blocks, first,
                      pairing.leader_of(group + count) - first);
  };
  if (pairing.follows(rank))
    return schedule.sendrecv(blocks[rank], rank - 1, all_but(rank), rank - 1);
  if (pairing.has_follower(rank)) {
    schedule.receive(blocks[rank + 1], rank + 1);
    schedule.wait();
  }
  steps(pairing.group_of(rank),
        [&](int partner, int given, int taken, int count) {
          const int peer = pairing.leader_of(partner);
          schedule.sendrecv(of_groups(given, count), peer,
                            of_groups(taken, count), peer);
        });
  if (pairing.has_follower(rank))
    schedule.send(all_but(rank + 1), rank + 1);
}

void recursive_doubling_allgather(Schedule &schedule, const Blocks &blocks) {
  const Pairing pairing = Pairing::to_power_of_two(schedule.ranks);
  among_leaders(schedule, blocks, pairing, [&](int group, const auto &swap) {
    for (int held = 1; held < pairing.groups(); held *= 2) {
      const int first = group - (group % held);
      swap(group ^ held, first, first ^ held, held);
    }
  });
}

/// After the first step, each passes the two blocks that it got last to its
/// other neighbour.
void neighbour_exchange(Schedule &schedule, const Blocks &blocks) {
  const Pairing pairing = Pairing::to_even(schedule.ranks);
  const int groups = pairing.groups();
  if (groups == 1)
    return;
  among_leaders(schedule, blocks, pairing, [&](int group, const auto &swap) {
    swap(group ^ 1, group, group ^ 1, 1);
    const int start = group - (group % 2);
    int latest = start;
    int side = group % 2 == 0 ? -1 : 1;
    for (int step = 1; step < groups / 2; ++step, side = -side) {
      const int next = (start + side * 2 * ((step + 1) / 2) + groups) % groups;
      swap((group + side + groups) % groups, latest, next, 2);
      latest = next;
    }
  });
}

class AllgathervOperation final : public Redistribution {
public:
  AllgathervOperation(int sendcount, MPI_Datatype sendtype,
                      const int *recvcounts, const int *displs,
                      MPI_Datatype recvtype, MPI_Comm original)
      : Redistribution("allgatherv", original, sendtype, recvtype) {
    // Open MPI picks its algorithm from the size of sendtype times recvcounts.
    // Ranks whose types differ in size can pick different ones, and hang.
    const std::array sizes{send_type.size(), receive_type.size()};
    avoid_library_if(sizes != broadcast_value(comm, sizes));
    // Alone, MPICH 4.0 ignores the displacement.
    avoid_library_if(ranks == 1);
    set_counts(sendcount, recvcounts, displs);
  }

  void set_counts(int sendcount, const int *recvcounts, const int *displs) {
    check({count_error("sendcount", is_only_in_place ? 0 : sendcount),
           receive_counts_error(recvcounts, displs)});
    const int own_count = is_only_in_place ? recvcounts[rank] : sendcount;
    const TypeSignature own = sent_element.times(own_count);
    std::vector<TypeSignature> sent(ranks);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, sent.data(), sizeof own, MPI_BYTE,
                  comm);
    set_incoming(lay_out(Buffer::receive, recvcounts, displs), sent);

    outgoing = {Buffer::send, 0, own_count, &send_type};
    counts.assign(recvcounts, recvcounts + ranks);
    displacements.assign(displs, displs + ranks);
    layout.sent = outgoing.range();
    layout.bytes = bytes_of(incoming);
  }

  std::vector<Algorithm> own_algorithms() const override {
    const auto by = [this](void (*algorithm)(Schedule &, const Blocks &)) {
      return [this, algorithm](Schedule &schedule) {
        schedule.copy(own_block(schedule), incoming[rank]);
        algorithm(schedule, incoming);
      };
    };
    // It alone passes nothing on, so its messages can travel during the copy.
    const auto linear = [this](Schedule &schedule) {
      exchange_in_batches(schedule, Blocks(ranks, own_block(schedule)),
                          incoming, ranks);
    };
    const auto cost = [&](int rounds) {
      return cost_of_series(rounds, layout.bytes / ranks, layout.bytes, ranks);
    };
    const bool is_pair = ranks <= 2;
    return {{"recursive_doubling", by(recursive_doubling_allgather)},
            {"linear", linear, cost(ranks - 1)},
            {"bruck", by(bruck), 1, is_pair},
            {"neighbour_exchange", by(neighbour_exchange), cost(ranks / 2),
             is_pair},
            {"ring", by(ring_allgather), cost(ranks - 1), is_pair}};
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    call<MPI_Allgatherv, MPI_Iallgatherv>(
        request, send, outgoing.count, send_type.handle(), receive,
        counts.data(), displacements.data(), receive_type.handle());
  }

private:
  Block own_block(const Schedule &schedule) const {
    return schedule.is_in_place ? incoming[rank] : outgoing;
  }

  Block outgoing;
  std::vector<int> counts;
  std::vector<int> displacements;
};

} // namespace
} // namespace detail::collectives

using namespace detail::collectives;

Allgatherv::Allgatherv(int sendcount, MPI_Datatype sendtype,
                       const int *recvcounts, const int *displs,
                       MPI_Datatype recvtype, MPI_Comm comm,
                       const std::string &implementation)
    : Collective(make_plan<AllgathervOperation>(implementation, sendcount,
                                                sendtype, recvcounts, displs,
                                                recvtype, comm)) {}

void Allgatherv::reshape(int sendcount, const int *recvcounts,
                         const int *displs) {
  plan().reshape<AllgathervOperation>(sendcount, recvcounts, displs);
}

} // namespace apollo::mpi
