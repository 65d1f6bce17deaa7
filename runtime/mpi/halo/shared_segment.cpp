#include "mpi/halo/shared_segment.hpp"

#include "mpi/support/agreement.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstring>

namespace apollo::mpi::detail {
namespace {

/// The segment starts with a copy. To a rank in another container, the id may
/// mean some other segment.
struct SegmentName {
  std::int64_t id = -1;
  std::int64_t made_at = 0;
};

/// The system has a few thousand, and MPI libraries use them too.
bool has_spare_segments() {
  shminfo limits{};
  shm_info usage{};
  return shmctl(0, IPC_INFO, reinterpret_cast<shmid_ds *>(&limits)) >= 0 &&
         shmctl(0, SHM_INFO, reinterpret_cast<shmid_ds *>(&usage)) >= 0 &&
         static_cast<std::size_t>(usage.used_ids) < limits.shmmni / 2;
}

std::byte *attach_segment(int id) {
  void *address = shmat(id, nullptr, 0);
  return reinterpret_cast<std::intptr_t>(address) == -1
             ? nullptr
             : static_cast<std::byte *>(address);
}

std::byte *create_segment(std::size_t size, SegmentName &name) {
  const int id =
      has_spare_segments() ? shmget(IPC_PRIVATE, size, IPC_CREAT | 0600) : -1;
  if (id < 0)
    return nullptr;
  std::byte *segment = attach_segment(id);
  // Linux still lets the others attach it, and a killed job leaves nothing.
  shmctl(id, IPC_RMID, nullptr);
  if (segment != nullptr) {
    name = {id, std::chrono::steady_clock::now().time_since_epoch().count()};
    std::memcpy(segment, &name, sizeof name);
  }
  return segment;
}

} // namespace

bool SharedSegment::allocate(MPI_Comm node, std::size_t own_size) {
  int rank = 0;
  MPI_Comm_rank(node, &rank);
  const std::uint64_t page = sysconf(_SC_PAGESIZE);
  const std::uint64_t own = (own_size + page - 1) / page * page;
  std::uint64_t up_to_own = 0;
  std::uint64_t total = 0;
  MPI_Scan(&own, &up_to_own, 1, MPI_UINT64_T, MPI_SUM, node);
  MPI_Reduce(&own, &total, 1, MPI_UINT64_T, MPI_SUM, 0, node);
  offset = page + up_to_own - own;

  SegmentName name;
  if (rank == 0)
    segment.reset(create_segment(page + total, name));
  name = broadcast_value(node, name);
  if (rank != 0 && name.id >= 0)
    segment.reset(attach_segment(static_cast<int>(name.id)));
  return holds_everywhere(
      node, segment && std::memcmp(begin(), &name, sizeof name) == 0);
}

} // namespace apollo::mpi::detail
