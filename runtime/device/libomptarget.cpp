#include "device/libomptarget.hpp"

#include "support/settings.hpp"

#include <dlfcn.h>

namespace apollo::runtime {
namespace {

template <class Function> void bind(Function *&function, const char *name) {
  function = reinterpret_cast<Function *>(find_in_libomptarget(name));
}

Libomptarget bind_all() {
  // Otherwise only registering an image starts it, and there may be none.
  void (*start)() = nullptr;
  bind(start, "__tgt_rtl_init");
  start();

  Libomptarget api{};
  bind(api.device_count, "omp_get_num_devices");
  bind(api.host_device, "omp_get_initial_device");
  bind(api.allocate, "omp_target_alloc");
  bind(api.free, "omp_target_free");
  bind(api.copy, "omp_target_memcpy");
  bind(api.is_present, "omp_target_is_present");
  bind(api.mapped_pointer, "omp_get_mapped_ptr");
  bind(api.associate, "omp_target_associate_ptr");
  bind(api.disassociate, "omp_target_disassociate_ptr");
  return api;
}

void *loaded_library() {
  return dlopen(APOLLO_LIBOMPTARGET_SONAME, RTLD_LAZY | RTLD_NOLOAD);
}

} // namespace

void *find_in_libomptarget(const char *name) {
  void *library = loaded_library();
  return library != nullptr ? dlsym(library, name) : nullptr;
}

const Libomptarget *libomptarget() {
  // A library that offloads may be loaded later, so a miss is not remembered.
  thread_local bool is_loaded = false;
  is_loaded = is_loaded || loaded_library() != nullptr;
  if (!is_loaded)
    return nullptr;
  static const Libomptarget api = bind_all();
  return &api;
}

bool has_devices() {
  const Libomptarget *api = libomptarget();
  return api != nullptr && !settings().offload_is_disabled &&
         api->device_count() > 0;
}

} // namespace apollo::runtime
