#include "mpi/support/traffic.hpp"

#include <mpi.h>

namespace {
apollo::test::Traffic counted;
} // namespace

apollo::test::Traffic apollo::test::traffic() { return counted; }

// Weak, so that a test can put its own in the place of one.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

[[gnu::weak]] int MPI_Send(const void *data, int count, MPI_Datatype type,
                           int to, int tag, MPI_Comm comm) {
  ++counted.sends;
  return PMPI_Send(data, count, type, to, tag, comm);
}

[[gnu::weak]] int MPI_Isend(const void *data, int count, MPI_Datatype type,
                            int to, int tag, MPI_Comm comm,
                            MPI_Request *request) {
  ++counted.sends;
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}

[[gnu::weak]] int MPI_Sendrecv(const void *out, int out_count,
                               MPI_Datatype out_type, int to, int out_tag,
                               void *in, int in_count, MPI_Datatype in_type,
                               int from, int in_tag, MPI_Comm comm,
                               MPI_Status *status) {
  ++counted.sends;
  return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count,
                       in_type, from, in_tag, comm, status);
}

[[gnu::weak]] int MPI_Barrier(MPI_Comm comm) {
  ++counted.collectives;
  return PMPI_Barrier(comm);
}

[[gnu::weak]] int MPI_Bcast(void *data, int count, MPI_Datatype type, int root,
                            MPI_Comm comm) {
  ++counted.collectives;
  return PMPI_Bcast(data, count, type, root, comm);
}

[[gnu::weak]] int MPI_Allreduce(const void *out, void *in, int count,
                                MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  ++counted.collectives;
  return PMPI_Allreduce(out, in, count, type, op, comm);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
