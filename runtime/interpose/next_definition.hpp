#pragma once

#include "device/loader/loaded_objects.hpp"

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
    void *found = dlsym(RTLD_NEXT, symbol);
    return function = reinterpret_cast<Function *>(
               version != nullptr ? in_version(found) : found);
  }

  /// dlsym may have found another version, or none. But dlvsym alone would pass
  /// over a library that replaces the function.
  void *in_version(void *found) const {
    void *exact = dlvsym(RTLD_NEXT, symbol, version);
    dlerror(); // Or the application would find an error of ours.
    if (found == exact)
      return found;
    const link_map *owner = object_around(found);
    return owner == nullptr || owner == object_around(exact) ? exact : found;
  }

  const char *symbol;
  const char *version;
  std::atomic<Function *> function{nullptr};
};

} // namespace apollo::runtime
