#include "mpi/halo/library.hpp"

#include <mpi.h>

#include <cstdlib>
#include <new>

namespace {

apollo::test::LibraryLimits limits_in_force;
int window_count = 0;

/// As a library does it, which is fatal unless errors are returned.
int refuse(MPI_Comm comm) {
  MPI_Comm_call_errhandler(comm, MPI_ERR_WIN);
  return MPI_ERR_WIN;
}

} // namespace

namespace apollo::test {

PoorerLibrary::PoorerLibrary(LibraryLimits limits) { limits_in_force = limits; }
PoorerLibrary::~PoorerLibrary() { limits_in_force = {}; }
int open_windows() { return window_count; }

} // namespace apollo::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *operator new(std::size_t size) {
  if (size <= limits_in_force.largest_new)
    if (void *memory = std::malloc(size == 0 ? 1 : size))
      return memory;
  throw std::bad_alloc();
}

void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, std::size_t) noexcept { std::free(memory); }

extern "C" {

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                     void *base, MPI_Win *window) {
  if (limits_in_force.refuses_one_sided)
    return refuse(comm);
  ++window_count;
  return PMPI_Win_allocate(size, unit, info, comm, base, window);
}

int MPI_Win_allocate_shared(MPI_Aint size, int unit, MPI_Info info,
                            MPI_Comm comm, void *base, MPI_Win *window) {
  if (limits_in_force.refuses_shared)
    return refuse(comm);
  ++window_count;
  return PMPI_Win_allocate_shared(size, unit, info, comm, base, window);
}

int MPI_Win_free(MPI_Win *window) {
  --window_count;
  return PMPI_Win_free(window);
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm, int in, const int *sources,
                                   const int *in_weights, int out,
                                   const int *targets, const int *out_weights,
                                   MPI_Info info, int reorder,
                                   MPI_Comm *graph) {
  if (limits_in_force.refuses_communicators)
    return refuse(comm);
  return PMPI_Dist_graph_create_adjacent(comm, in, sources, in_weights, out,
                                         targets, out_weights, info, reorder,
                                         graph);
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info,
                        MPI_Comm *node) {
  if (limits_in_force.refuses_communicators)
    return refuse(comm);
  if (limits_in_force.ranks_on_node == 0)
    return PMPI_Comm_split_type(comm, type, key, info, node);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return MPI_Comm_split(comm, rank / limits_in_force.ranks_on_node, key, node);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
