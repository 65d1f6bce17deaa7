#include "data/residency/residency_mutex.hpp"

#include "heap/heap.hpp"
#include "heap/holds.hpp"

#include <csignal>
#include <optional>
#include <utility>

namespace apollo::runtime {
namespace {

thread_local unsigned depth = 0;
thread_local std::optional<sigset_t> mask_before;

/// A coroutine's may be a block of the heap.
void keep_own_stack() {
  if (const void *frame = __builtin_frame_address(0); heap::contains(frame))
    for (const ByteRange block : heap::blocks_in(ByteRange::at(frame, 1)))
      heap::keep_on_host(block);
}

void defer_signals() {
  if (!heap::is_in_use())
    return;
  sigset_t deferred;
  sigfillset(&deferred);
  // To block one that the thread itself causes would end the process.
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    sigdelset(&deferred, signal);
  pthread_sigmask(SIG_BLOCK, &deferred, &mask_before.emplace());
}

void deliver_signals() {
  if (const auto mask = std::exchange(mask_before, std::nullopt))
    pthread_sigmask(SIG_SETMASK, &*mask, nullptr);
}

} // namespace

template <class Acquire> bool ResidencyMutex::enter(Acquire acquire) {
  if (depth == 0) {
    keep_own_stack();
    defer_signals();
    if (!acquire()) {
      deliver_signals();
      return false;
    }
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
  mutex.unlock();
  deliver_signals();
}

bool ResidencyMutex::is_held_by_this_thread() { return depth != 0; }

} // namespace apollo::runtime
