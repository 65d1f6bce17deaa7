// A recursive mutex. With a tracked heap, a thread that faults waits for it. So
// its holder touches no guarded page, and runs no signal handler, which might.
#pragma once

#include "support/deferred_signals.hpp"

#include <mutex>

namespace apollo::runtime {

/// There is only one.
class ResidencyMutex {
public:
  void lock();
  bool try_lock();
  void unlock();
  static bool is_held_by_this_thread();

private:
  template <class Acquire> bool enter(Acquire acquire);

  std::mutex mutex;
  DeferredSignals of_holder{false};
};

} // namespace apollo::runtime
