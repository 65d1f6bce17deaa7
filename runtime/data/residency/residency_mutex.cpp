#include "data/residency/residency_mutex.hpp"

#include "heap/heap.hpp"
#include "heap/holds.hpp"

namespace apollo::runtime {
namespace {

thread_local unsigned depth = 0;

/// A coroutine's may be a block of the heap.
void keep_own_stack() {
  if (const void *frame = __builtin_frame_address(0); heap::contains(frame))
    for (const ByteRange block : heap::blocks_in(ByteRange::at(frame, 1)))
      heap::keep_on_host(block);
}

} // namespace

template <class Acquire> bool ResidencyMutex::enter(Acquire acquire) {
  if (depth == 0) {
    keep_own_stack();
    // The holder may raise the first guard.
    DeferredSignals deferred(heap::is_in_use());
    if (!acquire())
      return false;
    of_holder = std::move(deferred);
    heap::begin_change();
  }
  ++depth;
  return true;
}

void ResidencyMutex::lock() {
  enter([&] {
    mutex.lock();
    return true;
  });
}

bool ResidencyMutex::try_lock() {
  return enter([&] { return mutex.try_lock(); });
}

void ResidencyMutex::unlock() {
  if (--depth != 0)
    return;
  heap::end_change();
  const DeferredSignals deferred = std::move(of_holder);
  mutex.unlock();
}

bool ResidencyMutex::is_held_by_this_thread() { return depth != 0; }

} // namespace apollo::runtime
