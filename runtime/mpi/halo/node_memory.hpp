// Memory that the ranks of one node share.
//
// MPI_Win_allocate_shared is not used, because Open MPI leaves the other ranks
// waiting inside it when one fails. A System V segment also takes no room in
// /dev/shm, which is small in a container, and which MPI needs for messages.
#pragma once

#include <mpi.h>

#include <cstddef>

namespace apollo::mpi::detail {

/// One segment, with whole pages for each rank. Destroying it is not
/// collective: the segment lasts until the last rank lets go of it.
class NodeMemory {
public:
  NodeMemory() = default;
  NodeMemory(const NodeMemory &) = delete;
  NodeMemory &operator=(const NodeMemory &) = delete;
  ~NodeMemory();

  /// Collective. False on all ranks of the node if any cannot have it.
  bool allocate(MPI_Comm node, std::size_t own_size);

  std::byte *begin() const { return segment; }
  std::size_t own_offset() const { return offset; }

private:
  std::byte *segment = nullptr;
  std::size_t offset = 0;
};

} // namespace apollo::mpi::detail
