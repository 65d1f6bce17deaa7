// A staging buffer for an array that may be on a device, with only the cells
// that are sent or received. MPI cannot work on the host's copy of such an
// array: a fetch for a loop between start() and wait() would overwrite what has
// arrived.
#pragma once

#include "data/residency/blocks.hpp"
#include "mpi/halo/field.hpp"

#include <vector>

namespace apollo::mpi::detail {

using apollo::detail::BlockedArray;

class HaloStaging {
public:
  explicit HaloStaging(const HaloPattern &pattern);

  /// Takes what the array sends, and returns what to exchange.
  HaloField load(const BlockedArray &array);
  /// Gives it what has arrived.
  void store(const BlockedArray &array);
  /// Does that for a halo that has arrived in the host's copy instead.
  void store_from_host(const BlockedArray &array);

private:
  /// Of the array, in the order in which `memory` has them. The wraps end the
  /// first and start the second, and are there only once.
  std::vector<StridedBlock> sent;
  std::vector<StridedBlock> received;
  std::size_t first_received = 0;
  std::vector<std::byte> memory;
  FieldLayout layout;
};

} // namespace apollo::mpi::detail
