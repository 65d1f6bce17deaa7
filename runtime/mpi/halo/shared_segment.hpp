// Memory that the ranks of one node share.
//
// MPI_Win_allocate_shared is not used, because Open MPI leaves the other ranks
// waiting inside it when one fails. A System V segment also takes no room in
// /dev/shm, which is small in a container, and which MPI needs for messages.
#pragma once

#include <mpi.h>
#include <sys/shm.h>

#include <cstddef>
#include <memory>

namespace apollo::mpi::detail {

/// One segment, with whole pages for each rank. Destroying it is not
/// collective: the segment lasts until the last rank detaches it.
class SharedSegment {
public:
  /// Collective. False on all ranks of the node if any cannot have it.
  bool allocate(MPI_Comm node, std::size_t own_size);

  std::byte *begin() const { return segment.get(); }
  std::size_t own_offset() const { return offset; }

private:
  std::unique_ptr<std::byte, int (*)(const void *)> segment{nullptr, shmdt};
  std::size_t offset = 0;
};

} // namespace apollo::mpi::detail
