// A signal handler that touches a guarded page waits for the residency's lock.
// So it must not interrupt a thread that holds that lock, or any other that its
// holder may need, the dynamic loader's included.
#pragma once

#include <atomic>
#include <csignal>
#include <mutex>
#include <utility>

namespace apollo::runtime {

/// Set before the first guard is raised.
inline std::atomic<bool> handlers_may_fault{false};

/// A thread gets its signals when the last of its own has ended.
class DeferredSignals {
public:
  explicit DeferredSignals(bool is_needed = handlers_may_fault)
      : is_active(is_needed) {
    if (is_active)
      defer();
  }
  DeferredSignals(DeferredSignals &&other) noexcept
      : is_active(std::exchange(other.is_active, false)) {}
  DeferredSignals &operator=(DeferredSignals &&other) noexcept {
    std::swap(is_active, other.is_active);
    return *this;
  }
  ~DeferredSignals() {
    if (is_active && --active_count == 0)
      pthread_sigmask(SIG_SETMASK, &mask_before, nullptr);
  }

private:
  static void defer() {
    if (active_count == 0) {
      sigset_t deferred;
      sigfillset(&deferred);
      // To block one that the thread itself causes would end the process.
      for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
        sigdelset(&deferred, own);
      pthread_sigmask(SIG_BLOCK, &deferred, &mask_before);
    }
    ++active_count;
  }

  static inline thread_local unsigned active_count = 0;
  static inline thread_local sigset_t mask_before;
  bool is_active;
};

/// Its holder runs no handler that may fault.
class UninterruptedMutex {
public:
  void lock() {
    DeferredSignals deferred;
    mutex.lock();
    of_holder = std::move(deferred);
  }
  bool try_lock() {
    DeferredSignals deferred;
    if (!mutex.try_lock())
      return false;
    of_holder = std::move(deferred);
    return true;
  }
  void unlock() {
    const DeferredSignals deferred = std::move(of_holder);
    mutex.unlock();
  }

private:
  std::mutex mutex;
  DeferredSignals of_holder{false};
};

} // namespace apollo::runtime
