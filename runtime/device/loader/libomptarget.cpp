#include "device/loader/libomptarget.hpp"

#include "device/loader/loaded_objects.hpp"
#include "support/deferred_signals.hpp"
#include "support/settings.hpp"

#include <dlfcn.h>

namespace apollo::runtime {
namespace {

Libomptarget bind_and_start() {
  const Libomptarget api;
  // Otherwise only registering an image starts it, and there may be none. It
  // then never shuts down, nor releases what the driver gave it.
  api.start();
  return api;
}

void *loaded_library() {
  const DeferredSignals deferred;
  return dlopen(APOLLO_LIBOMPTARGET_SONAME, RTLD_LAZY | RTLD_NOLOAD);
}

/// A library that offloads may be loaded later. But a miss searches the whole
/// library path, so it stands until something has been loaded.
bool is_loaded() {
  thread_local bool was_found = false;
  thread_local unsigned long long loads_at_miss = 0;
  if (was_found)
    return true;
  if (const auto loads = count_loads(); loads != loads_at_miss) {
    loads_at_miss = loads;
    was_found = loaded_library() != nullptr;
  }
  return was_found;
}

} // namespace

void *find_in_libomptarget(const char *name) {
  const DeferredSignals deferred;
  void *library = loaded_library();
  return library != nullptr ? dlsym(library, name) : nullptr;
}

const Libomptarget *libomptarget() {
  if (!is_loaded())
    return nullptr;
  static const Libomptarget api = bind_and_start();
  return &api;
}

bool has_devices() {
  const Libomptarget *api = libomptarget();
  return api != nullptr && !settings().offload_is_disabled &&
         api->omp_get_num_devices() > 0;
}

} // namespace apollo::runtime
