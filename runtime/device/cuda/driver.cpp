#include "device/cuda/driver.hpp"

#include "device/loader/loaded_objects.hpp"

#include <dlfcn.h>

namespace apollo::runtime::cuda {
namespace {

/// Only a toolkit, or a full install, also gives it the name libcuda.so. Its
/// symbols are global, as when libomptarget loads it.
void *driver_library() {
  static void *const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_GLOBAL);
  return library;
}

template <class... Parameters>
void bind_call(Status (*&call)(Parameters...), const char *symbol,
               const char *name) {
  void *found = dlsym(driver_library(), symbol);
  if (found == nullptr)
    found = dlsym(driver_library(), name);
  if (found != nullptr)
    call = reinterpret_cast<Status (*)(Parameters...)>(found);
  else
    call = [](Parameters... /*unused*/) { return not_supported; };
}

} // namespace

bool has_driver() { return driver_library() != nullptr; }

const Driver &driver() {
  static const Driver calls = [] {
    Driver bound{};
#define APOLLO_BIND(name, suffix, parameters, arguments)                       \
  bind_call(bound.name, #name #suffix, #name);
    APOLLO_HOOKED_DRIVER_CALLS(APOLLO_BIND)
    APOLLO_OTHER_DRIVER_CALLS(APOLLO_BIND)
#undef APOLLO_BIND
    return bound;
  }();
  return calls;
}

std::string describe(Status status) {
  const char *text = nullptr;
  driver().cuGetErrorString(status, &text);
  return std::string(text != nullptr ? text : "unknown error") +
         " (CUDA error " + std::to_string(status) + ")";
}

std::string describe_driver() {
  int version = 0;
  if (driver().cuDriverGetVersion(&version) != success || version == 0)
    return "the driver";
  return "the driver, of CUDA " + std::to_string(version / 1000) + "." +
         std::to_string(version % 1000 / 10) + ",";
}

std::string load_shim(const Driver &hooks) {
  void *shim = dlopen(path_beside_runtime(APOLLO_CUDA_SHIM).c_str(), RTLD_LAZY);
  void *slot = shim != nullptr ? dlsym(shim, hooks_symbol) : nullptr;
  if (slot == nullptr)
    return dlerror();
  *static_cast<const Driver **>(slot) = &hooks;
  return "";
}

} // namespace apollo::runtime::cuda
