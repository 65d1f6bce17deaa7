// Takes the place of recvbuf between start() and wait(), in a program that has
// a device. A kernel may then write to other parts of a Resident array that
// holds recvbuf, and fetching those would overwrite what has arrived.
#pragma once

#include "mpi/collectives/buffers.hpp"
#include "mpi/collectives/schedule_runner.hpp"
#include "mpi/support/offloading.hpp"

#include <optional>

namespace apollo::mpi::detail::collectives {

class ResultStaging {
public:
  /// Returns the buffers that the call is to use.
  Buffers begin(const Operation &operation, const Buffers &given);
  /// Passes on the result, if begin() has staged it.
  void end(const Operation &operation);

private:
  /// Of a buffer for this range, unless there is no memory.
  std::optional<void *> address_for(ByteRange range);

  bool has_device_code = has_offloading();
  ScratchMemory memory;
  std::optional<void *> staged;
  void *receive = nullptr;
};

} // namespace apollo::mpi::detail::collectives
