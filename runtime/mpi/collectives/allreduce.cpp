// Every rank gets the same bits: each algorithm either computes an element on
// one rank and sends it round, or has all ranks combine the same operands.
#include "mpi/collectives/pairing.hpp"
#include "mpi/collectives/partial_results.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/reduction.hpp"
#include "mpi/collectives/tree.hpp"

#include <apollo/mpi/collectives.hpp>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

class AllreduceOperation final : public Reduction {
public:
  AllreduceOperation(const Communicator &communicator, const std::string &name,
                     int count, MPI_Datatype datatype, MPI_Op op)
      : Reduction(communicator, name, count, datatype, op) {}

  std::vector<Algorithm> own_algorithms() const override {
    const MPI_Count bytes = own_shape.bytes;
    const auto guess = [&](MPI_Count piece) {
      return guess_for_series(ranks - 1, piece, bytes, ranks);
    };
    return {{Method::recursive_doubling},
            {Method::linear, 0, false, guess(bytes)},
            {Method::reduce_bcast, 0, ranks <= 2},
            {Method::halving_doubling, 0, ranks <= 2},
            {Method::ring, 0, false, guess(bytes / ranks)}};
  }

  void write(Program &program, const Algorithm &algorithm,
             bool is_in_place) const override {
    const Block own = operand(is_in_place);
    if (ranks == 1)
      program.copy(own, result());
    else if (algorithm.method == Method::recursive_doubling)
      recursive_doubling(program, own);
    else if (algorithm.method == Method::halving_doubling)
      halving_doubling(program, own);
    else if (algorithm.method == Method::ring)
      ring(program, own);
    else if (algorithm.method == Method::reduce_bcast)
      up_and_down(program, own, Method::binomial);
    else
      up_and_down(program, own, Method::linear);
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    if (request == nullptr)
      MPI_Allreduce(send, receive, count, type.handle(), op.handle(), comm);
    else
      MPI_Iallreduce(send, receive, count, type.handle(), op.handle(), comm,
                     request);
  }

private:
  void up_and_down(Program &program, const Block &own, Method shape) const {
    const Tree tree({shape}, order, 0, rank, ranks);
    tree.reduce(program, own, result());
    tree.broadcast(program, result());
  }

  /// Leaves the work to the rank before.
  void follow(Program &program, const Block &own) const {
    program.send(own, rank - 1);
    program.wait();
    program.receive(result(), rank - 1);
  }

  /// Combines the peer's block with `own`, into `sum`.
  void add(Program &program, int peer, const Block &own, const Block &sum,
           const Block &spare) const {
    Fold fold(program, own, sum, spare.part(0, sum.count), order, rank, {peer});
    fold.take(peer);
    fold.store_result();
  }

  void recursive_doubling(Program &program, const Block &own) const {
    const Pairing pairing = Pairing::to_power_of_two(ranks);
    if (pairing.follows(rank))
      return follow(program, own);
    const bool has_follower = pairing.has_follower(rank);
    std::vector<int> peers;
    if (has_follower)
      peers.push_back(rank + 1);
    for (int bit = 1; bit < pairing.groups(); bit *= 2)
      peers.push_back(pairing.leader_of(pairing.group_of(rank) ^ bit));

    Fold fold(program, own, result(), program.reserve(count, type), order, rank,
              peers);
    for (const int peer : peers) {
      if (!pairing.follows(peer))
        program.send(fold.value(), peer);
      fold.take(peer);
    }
    if (has_follower)
      program.send(fold.value(), rank + 1);
    fold.store_result();
  }

  /// Rabenseifner's algorithm. Partners split what is left to combine, and then
  /// retrace their steps to gather the results.
  void halving_doubling(Program &program, Block own) const {
    const Pairing pairing = Pairing::to_power_of_two(ranks);
    if (pairing.follows(rank))
      return follow(program, own);
    const bool has_follower = pairing.has_follower(rank);
    const Block spare =
        program.reserve(has_follower ? count : count - (count / 2), type);
    if (has_follower) {
      add(program, rank + 1, own, result(), spare);
      own = result();
    }

    struct Split {
      int peer;
      Block kept;
      Block given;
    };
    std::vector<Split> splits;
    Block sum = result();
    const int group = pairing.group_of(rank);
    for (int bit = 1; bit < pairing.groups(); bit *= 2) {
      const int peer = pairing.leader_of(group ^ bit);
      const bool is_upper = peer < rank;
      const Split split{peer, half(sum, is_upper), half(sum, !is_upper)};
      program.send(half(own, !is_upper), peer);
      add(program, peer, half(own, is_upper), split.kept, spare);
      own = sum = split.kept;
      splits.push_back(split);
    }
    for (auto split = splits.rbegin(); split != splits.rend(); ++split) {
      program.receive(split->given, split->peer);
      program.send(split->kept, split->peer);
      program.wait();
    }
    if (has_follower)
      program.send(result(), rank + 1);
  }

  static Block half(const Block &whole, bool is_upper) {
    const int lower = whole.count / 2;
    return is_upper ? whole.part(lower, whole.count - lower)
                    : whole.part(0, lower);
  }

  /// One of as many nearly equal parts as there are ranks.
  Block share(const Block &whole, int owner) const {
    const MPI_Aint first = MPI_Aint{count} * owner / ranks;
    const MPI_Aint end = MPI_Aint{count} * (owner + 1) / ranks;
    return whole.part(first, static_cast<int>(end - first));
  }

  /// Each share goes round the ring, and ends at its owner.
  void pass_shares_round(Program &program, const Block &own) const {
    const Block spare = program.reserve((count / ranks) + 1, type);
    for (int step = 1; step < ranks; ++step) {
      program.send(share(step == 1 ? own : result(), shifted(-step)),
                   shifted(1));
      const int owner = shifted(-step - 1);
      add(program, shifted(-1), share(own, owner), share(result(), owner),
          spare);
    }
  }

  /// Sends as many bytes, and lets each owner choose the grouping.
  void send_shares_to_owners(Program &program, const Block &own) const {
    std::vector<Block> slots;
    PartialResults partials(program, slots, share(own, rank), order, rank,
                            ranks);
    for (int step = 1; step < ranks; ++step) {
      program.send(share(own, shifted(step)), shifted(step));
      const int peer = shifted(-step);
      partials.take(peer, {peer, peer + 1});
    }
    program.copy(partials.values().front(), share(result(), rank));
  }

  void ring(Program &program, const Block &own) const {
    if (order == Order::any || ranks == 2)
      pass_shares_round(program, own);
    else
      send_shares_to_owners(program, own);
    for (int step = 1; step < ranks; ++step) {
      program.receive(share(result(), shifted(-step)), shifted(-1));
      program.send(share(result(), shifted(1 - step)), shifted(1));
      program.wait();
    }
  }
};

} // namespace
} // namespace detail::collectives

Allreduce::Allreduce(int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                     const std::string &implementation)
    : Collective(detail::collectives::make_plan<
                 detail::collectives::AllreduceOperation>(
          "allreduce", comm, implementation, count, datatype, op)) {}

} // namespace apollo::mpi
