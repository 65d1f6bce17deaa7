#pragma once

#include <dlfcn.h>

#include <atomic>

namespace apollo::runtime {

/// The definition that ours hides.
template <class Function> class NextDefinition {
public:
  constexpr NextDefinition(const char *symbol, const char *version = nullptr)
      : symbol(symbol), version(version) {}

  Function *get() {
    Function *found = known();
    return found != nullptr ? found : look_up();
  }
  /// Null until it has been looked up.
  Function *known() const { return function.load(std::memory_order_relaxed); }

private:
  [[gnu::noinline]] Function *look_up() {
    void *found = version != nullptr ? dlvsym(RTLD_NEXT, symbol, version)
                                     : dlsym(RTLD_NEXT, symbol);
    return function = reinterpret_cast<Function *>(found);
  }

  const char *symbol;
  const char *version;
  std::atomic<Function *> function{nullptr};
};

} // namespace apollo::runtime
