#pragma once

#include <dlfcn.h>

#include <atomic>

namespace apollo::runtime {

/// The definition that ours hides.
template <class Function> class NextDefinition {
public:
  constexpr NextDefinition(const char *symbol) : symbol(symbol) {}

  Function *get() {
    Function *found = known();
    if (found == nullptr)
      function = found = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, symbol));
    return found;
  }
  /// Null until it has been looked up.
  Function *known() const { return function.load(std::memory_order_relaxed); }

private:
  const char *symbol;
  std::atomic<Function *> function{nullptr};
};

} // namespace apollo::runtime
