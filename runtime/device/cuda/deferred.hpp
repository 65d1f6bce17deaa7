// Handles of streams and events that are made at their first use, because they
// need a context that may never be opened.
#pragma once

#include "device/cuda/driver_api.hpp"
#include "support/deferred_signals.hpp"

#include <array>
#include <atomic>
#include <functional>
#include <mutex>

namespace apollo::runtime::cuda {

template <class Handle> class DeferredHandles {
public:
  using Create = Status (*)(Handle *, unsigned flags);

  /// Null if there are too many.
  Handle add(unsigned flags) {
    const std::size_t number = count++;
    if (number >= slots.size())
      return nullptr;
    slots[number].flags = flags;
    return reinterpret_cast<Handle>(&slots[number]);
  }

  /// Replaces a deferred handle by the driver's, and leaves any other.
  Status resolve(Handle &handle, Create create) {
    auto *slot = reinterpret_cast<Slot *>(handle);
    const std::less<> before;
    if (before(slot, slots.data()) ||
        !before(slot, slots.data() + slots.size()))
      return success;
    const std::lock_guard lock(mutex);
    if (slot->real == nullptr) {
      Handle made = nullptr;
      if (const Status status = create(&made, slot->flags))
        return status;
      slot->real = made;
    }
    handle = slot->real;
    return success;
  }

private:
  struct Slot {
    Handle real = nullptr;
    unsigned flags = 0;
  };

  std::array<Slot, 1024> slots;
  std::atomic<std::size_t> count{0};
  UninterruptedMutex mutex;
};

} // namespace apollo::runtime::cuda
