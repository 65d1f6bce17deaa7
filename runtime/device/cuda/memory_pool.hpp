// Keeps freed device memory for the next launch, because the driver takes
// longer to allocate and free than many kernels take to run. Thread-safe.
#pragma once

#include "device/cuda/driver_api.hpp"
#include "support/deferred_signals.hpp"

#include <chrono>
#include <deque>
#include <map>
#include <mutex>

namespace apollo::runtime::cuda {

/// The GPU's context must be current in every call.
class MemoryPool {
public:
  explicit MemoryPool(const Driver &driver) : driver(driver) {}

  Status allocate(Address *memory, std::size_t size);
  /// False if it is not from this pool.
  bool release(Address memory);
  /// Whether it allocated the buffer that starts there. Needs no context.
  bool owns(Address memory);
  /// Frees all that it keeps. False if that was nothing.
  bool trim();

private:
  struct Buffer {
    Address memory;
    std::size_t size;
  };

  void update_bound();
  void shrink_to(std::size_t size);

  const Driver &driver;
  UninterruptedMutex mutex;
  std::map<Address, std::size_t> in_use;
  /// The oldest first.
  std::deque<Buffer> kept;
  std::size_t kept_size = 0;
  std::size_t bound = 0;
  std::chrono::steady_clock::time_point bound_holds_until;
};

} // namespace apollo::runtime::cuda
