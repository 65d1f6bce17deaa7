// Reads and writes strided blocks of an array that may be Resident, and moves
// nothing else of it. For libapollo-mpi's halos.
#pragma once

#include <apollo/detail/blocks.hpp>

#include <cstddef>
#include <vector>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

struct BlockedArray {
  std::byte *data;
  std::size_t size;
  BlockKernel kernel;
};

/// Whether a device may hold some of it, now or later.
APOLLO_EXPORT bool may_leave_host(const BlockedArray &array);
/// Puts the blocks' current values one after another.
APOLLO_EXPORT void gather_blocks(const BlockedArray &array,
                                 const std::vector<StridedBlock> &blocks,
                                 std::byte *packed);
/// The reverse.
APOLLO_EXPORT void scatter_blocks(const BlockedArray &array,
                                  const std::vector<StridedBlock> &blocks,
                                  const std::byte *packed);

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
