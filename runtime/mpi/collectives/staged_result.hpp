// Takes the place of recvbuf between start() and wait(), in a program that has
// a device. A kernel may then write to other parts of a Resident array that
// holds recvbuf, and fetching those would overwrite what has arrived.
#pragma once

#include "mpi/collectives/buffers.hpp"
#include "mpi/support/offloading.hpp"

#include <cstdlib>
#include <memory>
#include <optional>

namespace apollo::mpi::detail::collectives {

class StagedResult {
public:
  /// Returns the buffers that the call is to use.
  Buffers begin(const Operation &operation, const Buffers &given);
  /// Passes on the result, if begin() has diverted it.
  void end(const Operation &operation);

private:
  struct Free {
    void operator()(void *memory) const { std::free(memory); }
  };

  /// Of a buffer for this span, unless there is no memory.
  std::optional<void *> address_for(Span span);

  bool has_device_code = has_offloading();
  std::unique_ptr<void, Free> memory;
  std::size_t size = 0;
  std::optional<void *> staged;
  void *receive = nullptr;
};

} // namespace apollo::mpi::detail::collectives
