// Memory that other ranks can reach, with a slot for each shift.
//
// A window on the application's array would have to be made anew, by all ranks
// at once, whenever one of them passed another array.
#pragma once

#include "mpi/halo/pattern.hpp"
#include "mpi/halo/shared_segment.hpp"
#include "mpi/support/communicator.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace apollo::mpi::detail {

enum class WindowKind : std::uint8_t {
  one_sided, ///< MPI's, over all ranks.
  shared     ///< For loads and stores by the ranks of this node.
};

/// Making it is collective, and so is destroying a one-sided one.
class HaloWindow {
public:
  /// A slot has this much room for a flag after its cells, once their size has
  /// been rounded up to a multiple of it. All of it is zero at first.
  static constexpr std::size_t flag_size = 8;

  /// Null on all ranks if any cannot have it.
  static std::shared_ptr<HaloWindow> open(WindowKind kind, Communicator &comm,
                                          const HaloPattern &pattern);

  std::byte *slot(int shift) const { return base + offsets[shift].own; }
  /// In a shared one, a slot of any rank of the node.
  std::byte *slot_at(MPI_Aint offset) const { return base + offset; }

  /// Where a shift's slot is here, and on the ranks it goes to and comes from.
  struct SlotOffsets {
    MPI_Aint own;
    MPI_Aint at_target;
    MPI_Aint at_source;
  };

  OwnedWindow handle;            ///< Of a one-sided one.
  MPI_Comm node = MPI_COMM_NULL; ///< Of a shared one.
  std::vector<SlotOffsets> offsets;

private:
  /// Both return where this rank's part begins, or null if it has none.
  std::byte *allocate_one_sided(Communicator &comm, std::size_t size);
  std::byte *allocate_shared(Communicator &comm, std::size_t size);

  SharedSegment shared;
  std::byte *base = nullptr;
};

} // namespace apollo::mpi::detail
