// Every rank gets the same bits: each algorithm either computes an element on
// one rank and sends it round, or has all ranks combine the same operands in
// the same order.
#include "mpi/collectives/pairing.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/reduction.hpp"
#include "mpi/collectives/tree.hpp"

#include <apollo/mpi/collectives.hpp>

#include <array>
#include <cstring>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

bool compares_reals(MPI_Op op, MPI_Datatype type) {
  if (op != MPI_MAX && op != MPI_MIN && op != MPI_MAXLOC && op != MPI_MINLOC)
    return false;
  std::array<char, MPI_MAX_OBJECT_NAME> text{};
  int length = 0;
  MPI_Type_get_name(type, text.data(), &length);
  const auto names = [&](const char *word) {
    return std::strstr(text.data(), word) != nullptr;
  };
  // Fortran's types of a given precision have no name.
  return length == 0 || names("FLOAT") || names("DOUBLE") || names("REAL");
}

class AllreduceOperation final : public Reduction {
public:
  AllreduceOperation(const Communicator &communicator, const std::string &name,
                     int count, MPI_Datatype datatype, MPI_Op op)
      : Reduction(communicator, name, count, datatype, op) {
    // Its partners combine in opposite orders, which a NaN or -0.0 shows.
    if (is_mpich)
      avoid_library_if(compares_reals(op, datatype));
  }

  std::vector<Algorithm> own_algorithms() const override {
    const MPI_Count bytes = own_shape.bytes;
    const auto guess = [&](MPI_Count piece) {
      return guess_for_series(ranks - 1, piece, bytes, ranks);
    };
    std::vector<Algorithm> all{{Method::recursive_doubling},
                               {Method::linear, 0, false, guess(bytes)},
                               {Method::reduce_bcast, 0, ranks <= 2}};
    if (order == Order::any)
      all.push_back({Method::ring, 0, false, guess(bytes / ranks)});
    return all;
  }

  void write(Program &program, const Algorithm &algorithm,
             bool is_in_place) const override {
    const Block own = operand(is_in_place);
    if (algorithm.method == Method::recursive_doubling)
      recursive_doubling(program, own);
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
      MPI_Allreduce(send, receive, count, type.handle(), op, comm);
    else
      MPI_Iallreduce(send, receive, count, type.handle(), op, comm, request);
  }

private:
  void up_and_down(Program &program, const Block &own, Method shape) const {
    const Tree tree({shape}, order, 0, rank, ranks);
    tree.reduce(program, own, result());
    tree.broadcast(program, result());
  }

  void recursive_doubling(Program &program, const Block &own) const {
    const Pairing pairing = Pairing::to_power_of_two(ranks);
    if (pairing.follows(rank)) {
      program.send(own, rank - 1);
      program.wait();
      program.receive(result(), rank - 1);
      return;
    }
    const bool has_follower = pairing.has_follower(rank);
    std::vector<int> peers;
    if (has_follower)
      peers.push_back(rank + 1);
    for (int bit = 1; bit < pairing.groups(); bit *= 2)
      peers.push_back(pairing.leader_of(pairing.group_of(rank) ^ bit));

    // In rank order even if it commutes: the maximum of 0.0 and -0.0 does not.
    Fold fold(program, own, result(), program.reserve(count, type),
              Order::by_rank, rank, peers);
    for (const int peer : peers) {
      if (!pairing.follows(peer))
        program.send(fold.value(), peer);
      fold.take(peer);
    }
    if (has_follower)
      program.send(fold.value(), rank + 1);
    fold.store_result();
  }

  /// One of as many nearly equal parts as there are ranks.
  Block share(const Block &whole, int owner) const {
    const MPI_Aint first = MPI_Aint{count} * owner / ranks;
    const MPI_Aint end = MPI_Aint{count} * (owner + 1) / ranks;
    return whole.part(first, static_cast<int>(end - first));
  }

  void ring(Program &program, const Block &own) const {
    if (ranks == 1)
      return program.copy(own, result());
    const int left = shifted(-1);
    const int right = shifted(1);
    const Block spare = program.reserve((count / ranks) + 1, type);
    for (int step = 1; step < ranks; ++step) {
      program.send(share(step == 1 ? own : result(), shifted(-step)), right);
      const int owner = shifted(-step - 1);
      const Block sum = share(result(), owner);
      Fold(program, share(own, owner), sum, spare.part(0, sum.count),
           Order::any, rank, {left})
          .take(left);
    }
    for (int step = 1; step < ranks; ++step) {
      program.receive(share(result(), shifted(-step)), left);
      program.send(share(result(), shifted(1 - step)), right);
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
