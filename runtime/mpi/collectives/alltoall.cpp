#include "mpi/collectives/arguments.hpp"
#include "mpi/collectives/exchange.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/support/agreement.hpp"

#include <apollo/mpi/collectives.hpp>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

class AlltoallOperation final : public Exchange {
public:
  AlltoallOperation(const Communicator &communicator, const std::string &name,
                    int sendcount, MPI_Datatype sendtype, int recvcount,
                    MPI_Datatype recvtype)
      : Exchange(communicator, name, sendtype, recvtype),
        send_count(is_only_in_place ? recvcount : sendcount),
        receive_count(recvcount) {
    raise_any_fault(comm, name,
                    first_fault({count_fault("recvcount", receive_count),
                                 count_fault("sendcount", send_count)}));
    agree_on(side_by_side({Buffer::send, 0, send_count, &send_type}),
             side_by_side({Buffer::receive, 0, receive_count, &receive_type}));
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    if (request == nullptr)
      MPI_Alltoall(send, send_count, send_type.handle(), receive, receive_count,
                   receive_type.handle(), comm);
    else
      MPI_Ialltoall(send, send_count, send_type.handle(), receive,
                    receive_count, receive_type.handle(), comm, request);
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

class AlltoallvOperation final : public Exchange {
public:
  AlltoallvOperation(const Communicator &communicator, const std::string &name,
                     const int *sendcounts, const int *sdispls,
                     MPI_Datatype sendtype, const int *recvcounts,
                     const int *rdispls, MPI_Datatype recvtype)
      : Exchange(communicator, name, sendtype, recvtype) {
    set_counts(sendcounts, sdispls, recvcounts, rdispls);
  }

  void set_counts(const int *sendcounts, const int *sdispls,
                  const int *recvcounts, const int *rdispls) {
    if (is_only_in_place) {
      sendcounts = recvcounts;
      sdispls = rdispls;
    }
    raise_any_fault(
        comm, name(),
        first_fault({receive_counts_fault(recvcounts, rdispls, ranks),
                     counts_fault("sendcounts", sendcounts, sdispls, ranks)}));
    agree_on(lay_out(Buffer::send, sendcounts, sdispls),
             lay_out(Buffer::receive, recvcounts, rdispls));
    send_counts.assign(sendcounts, sendcounts + ranks);
    send_displacements.assign(sdispls, sdispls + ranks);
    receive_counts.assign(recvcounts, recvcounts + ranks);
    receive_displacements.assign(rdispls, rdispls + ranks);
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    if (request == nullptr)
      MPI_Alltoallv(send, send_counts.data(), send_displacements.data(),
                    send_type.handle(), receive, receive_counts.data(),
                    receive_displacements.data(), receive_type.handle(), comm);
    else
      MPI_Ialltoallv(send, send_counts.data(), send_displacements.data(),
                     send_type.handle(), receive, receive_counts.data(),
                     receive_displacements.data(), receive_type.handle(), comm,
                     request);
  }

private:
  std::vector<int> send_counts;
  std::vector<int> send_displacements;
  std::vector<int> receive_counts;
  std::vector<int> receive_displacements;
};

} // namespace
} // namespace detail::collectives

using detail::collectives::AlltoallOperation;
using detail::collectives::AlltoallvOperation;

Alltoall::Alltoall(int sendcount, MPI_Datatype sendtype, int recvcount,
                   MPI_Datatype recvtype, MPI_Comm comm,
                   const std::string &implementation)
    : Collective(detail::collectives::make_plan<AlltoallOperation>(
          "alltoall", comm, implementation, sendcount, sendtype, recvcount,
          recvtype)) {}

Alltoallv::Alltoallv(const int *sendcounts, const int *sdispls,
                     MPI_Datatype sendtype, const int *recvcounts,
                     const int *rdispls, MPI_Datatype recvtype, MPI_Comm comm,
                     const std::string &implementation)
    : Collective(detail::collectives::make_plan<AlltoallvOperation>(
          "alltoallv", comm, implementation, sendcounts, sdispls, sendtype,
          recvcounts, rdispls, recvtype)) {}

void Alltoallv::reshape(const int *sendcounts, const int *sdispls,
                        const int *recvcounts, const int *rdispls) {
  plan().reshape<AlltoallvOperation>(sendcounts, sdispls, recvcounts, rdispls);
}

} // namespace apollo::mpi
