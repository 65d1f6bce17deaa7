// Collectives that tune themselves. A plan takes MPI's arguments, without the
// buffers, and checks them against the other ranks' once. Its calls take the
// buffers.
//
//   apollo::mpi::Allreduce sum(n, MPI_DOUBLE, MPI_SUM, comm);
//   sum(local, global);
//   sum.start(MPI_IN_PLACE, values);
//   sum.wait();
#pragma once

#include <apollo/detail/interface.hpp>
#include <apollo/mpi/choice.hpp>
#include <apollo/mpi/error.hpp>

#include <mpi.h>

#include <memory>
#include <string>

namespace apollo::mpi {
namespace detail::collectives {
class Plan;
} // namespace detail::collectives

inline namespace APOLLO_INTERFACE {

/// What all plans have. Making, calling, starting, waiting for, reshaping and
/// destroying one are collective. It can be moved, but not copied.
///
/// Each constructor throws Error on all ranks if the arguments are wrong on any
/// or do not fit each other. A non-empty `implementation` forces that one.
class APOLLO_EXPORT Collective {
public:
  /// Completes what start() began.
  void wait();
  /// For the kind of call that was made last: blocking, or start() and wait().
  Choice choice() const;

protected:
  explicit Collective(std::unique_ptr<detail::collectives::Plan> plan);
  Collective(Collective &&other) noexcept;
  Collective &operator=(Collective &&other) noexcept;
  ~Collective();

  void operator()(const void *sendbuf, void *recvbuf);
  void start(const void *sendbuf, void *recvbuf);

  detail::collectives::Plan &plan() const;

private:
  std::unique_ptr<detail::collectives::Plan> state;
};

// A reduction gives the same bits whichever algorithm the tuner is trying.

class APOLLO_EXPORT Allreduce : public Collective {
public:
  Allreduce(int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
            const std::string &implementation = "");

  using Collective::operator();
  using Collective::start;
};

class APOLLO_EXPORT Reduce : public Collective {
public:
  Reduce(int count, MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm,
         const std::string &implementation = "");

  using Collective::operator();
  using Collective::start;
};

class APOLLO_EXPORT Bcast : public Collective {
public:
  Bcast(int count, MPI_Datatype datatype, int root, MPI_Comm comm,
        const std::string &implementation = "");

  void operator()(void *buffer) { Collective::operator()(buffer, buffer); }
  void start(void *buffer) { Collective::start(buffer, buffer); }
};

// The plans below copy their arrays. With MPI_DATATYPE_NULL as `sendtype`, they
// ignore the other send arguments and can only be called with MPI_IN_PLACE.

class APOLLO_EXPORT Allgatherv : public Collective {
public:
  Allgatherv(int sendcount, MPI_Datatype sendtype, const int *recvcounts,
             const int *displs, MPI_Datatype recvtype, MPI_Comm comm,
             const std::string &implementation = "");

  using Collective::operator();
  using Collective::start;

  /// Keeps what the plan has learnt. If it throws, the old counts remain.
  void reshape(int sendcount, const int *recvcounts, const int *displs);
};

class APOLLO_EXPORT Alltoall : public Collective {
public:
  Alltoall(int sendcount, MPI_Datatype sendtype, int recvcount,
           MPI_Datatype recvtype, MPI_Comm comm,
           const std::string &implementation = "");

  using Collective::operator();
  using Collective::start;
};

class APOLLO_EXPORT Alltoallv : public Collective {
public:
  Alltoallv(const int *sendcounts, const int *sdispls, MPI_Datatype sendtype,
            const int *recvcounts, const int *rdispls, MPI_Datatype recvtype,
            MPI_Comm comm, const std::string &implementation = "");

  using Collective::operator();
  using Collective::start;

  /// Keeps what the plan has learnt. If it throws, the old counts remain.
  void reshape(const int *sendcounts, const int *sdispls, const int *recvcounts,
               const int *rdispls);
};

} // namespace APOLLO_INTERFACE
} // namespace apollo::mpi
