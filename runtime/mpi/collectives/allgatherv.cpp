#include "mpi/collectives/arguments.hpp"
#include "mpi/collectives/gathering.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/redistribution.hpp"
#include "mpi/support/agreement.hpp"

#include <apollo/mpi/collectives.hpp>

#include <array>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

class AllgathervOperation final : public Redistribution {
public:
  AllgathervOperation(const Communicator &communicator, const std::string &name,
                      int sendcount, MPI_Datatype sendtype,
                      const int *recvcounts, const int *displs,
                      MPI_Datatype recvtype)
      : Redistribution(communicator, name, sendtype, recvtype) {
    avoid_library_if_sizes_differ();
    // Alone, MPICH 4.0 ignores the displacement.
    avoid_library_if(ranks == 1);
    set_counts(sendcount, recvcounts, displs);
  }

  void set_counts(int sendcount, const int *recvcounts, const int *displs) {
    raise_any_fault(
        comm, name(),
        first_fault({count_fault("sendcount", is_only_in_place ? 0 : sendcount),
                     receive_counts_fault(recvcounts, displs, ranks)}));
    const int own_count = is_only_in_place ? recvcounts[rank] : sendcount;
    const Signature own = sent_element.times(own_count);
    std::vector<Signature> sent(ranks);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, sent.data(), sizeof own, MPI_BYTE,
                  comm);
    Blocks blocks = lay_out(Buffer::receive, recvcounts, displs);
    require_fit(blocks, sent);

    outgoing = {Buffer::send, 0, own_count, &send_type};
    counts.assign(recvcounts, recvcounts + ranks);
    displacements.assign(displs, displs + ranks);
    set_blocks(outgoing.span(), std::move(blocks));
    own_shape.bytes = bytes_of(incoming);
  }

  std::vector<Algorithm> own_algorithms() const override {
    const bool is_pair = ranks <= 2;
    const auto guess = [&](int rounds) {
      return guess_for_series(rounds, own_shape.bytes / ranks, own_shape.bytes,
                              ranks);
    };
    return {{Method::recursive_doubling},
            {Method::linear, 0, false, guess(ranks - 1)},
            {Method::bruck, 0, is_pair},
            {Method::neighbour_exchange, 0, is_pair, guess(ranks / 2)},
            {Method::ring, 0, is_pair, guess(ranks - 1)}};
  }

  void write(Program &program, const Algorithm &algorithm,
             bool is_in_place) const override {
    write_gathering(program, algorithm.method, rank,
                    is_in_place ? incoming[rank] : outgoing, incoming);
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    if (request == nullptr)
      MPI_Allgatherv(send, outgoing.count, send_type.handle(), receive,
                     counts.data(), displacements.data(), receive_type.handle(),
                     comm);
    else
      MPI_Iallgatherv(send, outgoing.count, send_type.handle(), receive,
                      counts.data(), displacements.data(),
                      receive_type.handle(), comm, request);
  }

private:
  /// Open MPI picks its algorithm from the size of sendtype times recvcounts.
  /// Ranks whose types differ in size can pick different ones, and hang.
  void avoid_library_if_sizes_differ() {
    const std::array<MPI_Count, 2> own{send_type.size(), receive_type.size()};
    std::array<MPI_Count, 2> first = own;
    MPI_Bcast(first.data(), 2, MPI_COUNT, 0, comm);
    avoid_library_if(own != first);
  }

  Block outgoing;
  std::vector<int> counts;
  std::vector<int> displacements;
};

} // namespace
} // namespace detail::collectives

using detail::collectives::AllgathervOperation;

Allgatherv::Allgatherv(int sendcount, MPI_Datatype sendtype,
                       const int *recvcounts, const int *displs,
                       MPI_Datatype recvtype, MPI_Comm comm,
                       const std::string &implementation)
    : Collective(detail::collectives::make_plan<AllgathervOperation>(
          "allgatherv", comm, implementation, sendcount, sendtype, recvcounts,
          displs, recvtype)) {}

void Allgatherv::reshape(int sendcount, const int *recvcounts,
                         const int *displs) {
  plan().reshape<AllgathervOperation>(sendcount, recvcounts, displs);
}

} // namespace apollo::mpi
