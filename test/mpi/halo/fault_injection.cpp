#include "mpi/halo/fault_injection.hpp"

#include "mpi/support/world.hpp"

#include <mpi.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <new>

namespace {

apollo::test::ResourceLimits limits_in_force;

std::map<MPI_Win, std::size_t> &window_sizes() {
  static std::map<MPI_Win, std::size_t> sizes;
  return sizes;
}

/// As a library does it, which is fatal unless errors are returned.
int refuse(MPI_Comm comm) {
  MPI_Comm_call_errhandler(comm, MPI_ERR_WIN);
  return MPI_ERR_WIN;
}

} // namespace

namespace apollo::test {

ScopedLimits::ScopedLimits(ResourceLimits limits) { limits_in_force = limits; }
ScopedLimits::~ScopedLimits() { limits_in_force = {}; }
int open_windows() { return static_cast<int>(window_sizes().size()); }

std::size_t window_bytes() {
  std::size_t bytes = 0;
  for (const auto &[window, size] : window_sizes())
    bytes += size;
  return bytes;
}

bool can_prefault_pages() {
#ifdef MADV_POPULATE_WRITE
  return madvise(nullptr, 0, MADV_POPULATE_WRITE) == 0;
#else
  return false;
#endif
}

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

int shmget(key_t key, std::size_t size, int flags) noexcept {
  return limits_in_force.refuses_shared
             ? -1
             : static_cast<int>(syscall(SYS_shmget, key, size, flags));
}

void *shmat(int id, const void *address, int flags) noexcept {
  const long attached = syscall(
      SYS_shmat, limits_in_force.refuses_shared ? -1 : id, address, flags);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void *>(attached);
}

int fstatvfs(int descriptor, struct statvfs *system) noexcept {
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  const int status = statvfs(path.c_str(), system);
  if (const std::size_t size = limits_in_force.file_system_size; size != 0) {
    const std::size_t used =
        apollo::test::window_bytes() * apollo::test::world_size();
    system->f_frsize = 1;
    system->f_blocks = size;
    system->f_bavail = size - std::min(used, size);
  }
  return status;
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                     void *base, MPI_Win *window) {
  if (limits_in_force.refuses_one_sided)
    return refuse(comm);
  const int status = PMPI_Win_allocate(size, unit, info, comm, base, window);
  window_sizes()[*window] = size;
  if (limits_in_force.gives_windows_without_pages) {
    const int empty = memfd_create("empty", 0);
    *static_cast<void **>(base) =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, empty, 0);
    close(empty);
  }
  return status;
}

int MPI_Win_free(MPI_Win *window) {
  window_sizes().erase(*window);
  return PMPI_Win_free(window);
}

int MPI_Send_init(const void *data, int count, MPI_Datatype type, int to,
                  int tag, MPI_Comm comm, MPI_Request *request) {
  if (limits_in_force.refuses_persistent_sends)
    return refuse(comm);
  return PMPI_Send_init(data, count, type, to, tag, comm, request);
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
