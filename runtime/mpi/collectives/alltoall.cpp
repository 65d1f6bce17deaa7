// Alltoall and alltoallv, which share all of their algorithms.
#include "mpi/collectives/patterns.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/redistribution.hpp"

namespace apollo::mpi {
namespace detail::collectives {
namespace {

/// Unless the ranks are a power of two, some are idle in some rounds.
void exchange_in_xor_pairs(Schedule &schedule, const Blocks &sent,
                           const Blocks &received) {
  schedule.copy(sent[schedule.rank], received[schedule.rank]);
  for (int round = 1; round < 2 * schedule.ranks; ++round)
    if (const int peer = schedule.rank ^ round; peer < schedule.ranks)
      schedule.sendrecv(sent[peer], peer, received[peer], peer);
}

class AlltoallBase : public Redistribution {
public:
  AlltoallBase(const char *name, MPI_Comm original, MPI_Datatype sendtype,
               MPI_Datatype recvtype)
      : Redistribution(name, original, sendtype, recvtype) {
    needs_copy_in_place = true;
  }

  std::vector<Algorithm> own_algorithms() const override {
    const auto in_batches = [this](int batch) {
      return [this, batch](Schedule &schedule) {
        exchange_in_batches(schedule, blocks_to_send(schedule), incoming,
                            batch);
      };
    };
    const auto xor_pairs = [this](Schedule &schedule) {
      exchange_in_xor_pairs(schedule, blocks_to_send(schedule), incoming);
    };
    const auto cost = [&](int batch) {
      const int rounds = std::max(max_partners / batch, 1);
      return cost_of_series(rounds, layout.bytes / rounds, layout.bytes, ranks);
    };
    std::vector<Algorithm> all{
        {"linear", in_batches(ranks)},
        {"shifted_pairs", in_batches(1), cost(1), ranks <= 2},
        {"xor_pairs", xor_pairs, cost(1)}};
    for (const int batch : {2, 8, 32})
      all.push_back({"batched", in_batches(batch), cost(batch),
                     batch >= ranks - 1, batch});
    // The first may have to run in the library's place.
    if (ranks > max_ranks_for_linear)
      std::swap(all.front(), all.back());
    return all;
  }

protected:
  /// Collective. Changes nothing if the blocks do not fit the other ranks'.
  void set_blocks(Blocks sent, const Blocks &received) {
    std::vector<TypeSignature> offered(ranks);
    bool is_asymmetric = false;
    int partners = 0;
    for (int peer = 0; peer < ranks; ++peer) {
      offered[peer] = sent_element.times(sent[peer].count);
      is_asymmetric =
          is_asymmetric || sent[peer].bytes() != received[peer].bytes();
      if (peer != rank && sent[peer].bytes() + received[peer].bytes() != 0)
        ++partners;
    }
    std::vector<TypeSignature> arriving(ranks);
    MPI_Alltoall(offered.data(), sizeof(TypeSignature), MPI_BYTE,
                 arriving.data(), sizeof(TypeSignature), MPI_BYTE, comm);
    set_incoming(received, arriving);
    outgoing = std::move(sent);

    // No rank knows the others' counts, so the busiest one gives the size.
    std::array<std::int64_t, 3> greatest{
        std::max(bytes_of(outgoing), bytes_of(incoming)), is_asymmetric,
        partners};
    MPI_Allreduce(MPI_IN_PLACE, greatest.data(), 3, MPI_INT64_T, MPI_MAX, comm);
    layout.sent = range_of(outgoing);
    layout.bytes = greatest[0];
    layout.in_place_error =
        greatest[1] != 0
            ? "with MPI_IN_PLACE, any two ranks must send each other as much"
            : nullptr;
    max_partners = static_cast<int>(greatest[2]);
  }

private:
  /// In place, copies them out of the way of what will arrive.
  Blocks blocks_to_send(Schedule &schedule) const {
    if (!schedule.is_in_place)
      return outgoing;
    const MPI_Aint origin = schedule.reserve(layout.received);
    Blocks copies = incoming;
    for (int peer = 0; peer < ranks; ++peer) {
      if (peer == rank)
        continue;
      copies[peer].buffer = Buffer::scratch;
      copies[peer].offset += origin;
      schedule.copy(incoming[peer], copies[peer]);
    }
    return copies;
  }

  Blocks outgoing;
  /// The most other ranks that any sends to or receives from.
  int max_partners = 0;
};

class AlltoallOperation final : public AlltoallBase {
public:
  AlltoallOperation(int sendcount, MPI_Datatype sendtype, int recvcount,
                    MPI_Datatype recvtype, MPI_Comm original)
      : AlltoallBase("alltoall", original, sendtype, recvtype),
        send_count(is_only_in_place ? recvcount : sendcount),
        receive_count(recvcount) {
    check({count_error("recvcount", receive_count),
           count_error("sendcount", send_count)});
    set_blocks(
        side_by_side({Buffer::send, 0, send_count, &send_type}),
        side_by_side({Buffer::receive, 0, receive_count, &receive_type}));
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    call<MPI_Alltoall, MPI_Ialltoall>(request, send, send_count,
                                      send_type.handle(), receive,
                                      receive_count, receive_type.handle());
  }

private:
  Blocks side_by_side(const Block &first) const {
    Blocks blocks(ranks);
    for (int peer = 0; peer < ranks; ++peer)
      blocks[peer] = first.part(MPI_Aint{first.count} * peer, first.count);
    return blocks;
  }

  int send_count;
  int receive_count;
};

class AlltoallvOperation final : public AlltoallBase {
public:
  AlltoallvOperation(const int *sendcounts, const int *sdispls,
                     MPI_Datatype sendtype, const int *recvcounts,
                     const int *rdispls, MPI_Datatype recvtype,
                     MPI_Comm original)
      : AlltoallBase("alltoallv", original, sendtype, recvtype) {
    set_counts(sendcounts, sdispls, recvcounts, rdispls);
  }

  void set_counts(const int *sendcounts, const int *sdispls,
                  const int *recvcounts, const int *rdispls) {
    if (is_only_in_place) {
      sendcounts = recvcounts;
      sdispls = rdispls;
    }
    check({receive_counts_error(recvcounts, rdispls),
           counts_error("sendcounts", sendcounts, sdispls)});
    set_blocks(lay_out(Buffer::send, sendcounts, sdispls),
               lay_out(Buffer::receive, recvcounts, rdispls));
    send_counts.assign(sendcounts, sendcounts + ranks);
    send_displacements.assign(sdispls, sdispls + ranks);
    receive_counts.assign(recvcounts, recvcounts + ranks);
    receive_displacements.assign(rdispls, rdispls + ranks);
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    call<MPI_Alltoallv, MPI_Ialltoallv>(
        request, send, send_counts.data(), send_displacements.data(),
        send_type.handle(), receive, receive_counts.data(),
        receive_displacements.data(), receive_type.handle());
  }

private:
  std::vector<int> send_counts;
  std::vector<int> send_displacements;
  std::vector<int> receive_counts;
  std::vector<int> receive_displacements;
};

} // namespace
} // namespace detail::collectives

using namespace detail::collectives;

Alltoall::Alltoall(int sendcount, MPI_Datatype sendtype, int recvcount,
                   MPI_Datatype recvtype, MPI_Comm comm,
                   const std::string &implementation)
    : Collective(make_plan<AlltoallOperation>(
          implementation, sendcount, sendtype, recvcount, recvtype, comm)) {}

Alltoallv::Alltoallv(const int *sendcounts, const int *sdispls,
                     MPI_Datatype sendtype, const int *recvcounts,
                     const int *rdispls, MPI_Datatype recvtype, MPI_Comm comm,
                     const std::string &implementation)
    : Collective(make_plan<AlltoallvOperation>(implementation, sendcounts,
                                               sdispls, sendtype, recvcounts,
                                               rdispls, recvtype, comm)) {}

void Alltoallv::reshape(const int *sendcounts, const int *sdispls,
                        const int *recvcounts, const int *rdispls) {
  plan().reshape<AlltoallvOperation>(sendcounts, sdispls, recvcounts, rdispls);
}

} // namespace apollo::mpi
