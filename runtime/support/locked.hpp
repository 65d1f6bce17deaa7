#pragma once

#include "support/deferred_signals.hpp"
#include "support/immortal.hpp"

#include <mutex>

namespace apollo::runtime {

/// Leads to the one instance of `T` that all threads share, and holds its mutex
/// for as long as this lives. The instance is never destroyed.
template <class T> class Locked {
public:
  T &operator*() const { return shared.value; }
  T *operator->() const { return &shared.value; }

private:
  struct Shared {
    UninterruptedMutex mutex;
    T value;
  };

  Shared &shared = immortal<Shared>();
  std::lock_guard<UninterruptedMutex> lock{shared.mutex};
};

} // namespace apollo::runtime
