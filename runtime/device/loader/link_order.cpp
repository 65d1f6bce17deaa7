#include "device/loader/link_order.hpp"

#include "device/loader/libomptarget.hpp"
#include "device/loader/loaded_objects.hpp"
#include "device/loader/offload_binary.hpp"
#include "support/offload_failure.hpp"

#include <dlfcn.h>

#include <memory>

namespace apollo::runtime {
namespace {

constexpr const char *how_to_link =
    "link -lapollo before libomptarget, into the program too, or preload "
    "libapollo.so";

/// Of the program, if `path` is empty.
bool bypasses_wrapper(const std::string &path, const char *symbol) {
  const std::unique_ptr<void, int (*)(void *)> handle(
      dlopen(path.empty() ? nullptr : path.c_str(), RTLD_LAZY | RTLD_NOLOAD),
      dlclose);
  link_map *object = nullptr;
  if (!handle ||
      dlinfo(handle.get(), RTLD_DI_LINKMAP, static_cast<void *>(&object)) !=
          0 ||
      !names_symbol(*object, symbol) || has_offload_binary(object->l_ld))
    return false;
  void *const own = dlsym(handle.get(), symbol);
  void *const first = global_symbol(symbol);
  return own != nullptr && object_around(own) != object &&
         (first != nullptr ? first : own) == find_in_libomptarget(symbol);
}

} // namespace

bool wrappers_come_first() {
  static const bool come_first = [] {
    constexpr const char *entry = "__tgt_target_data_begin_mapper";
    void *real = find_in_libomptarget(entry);
    void *first = global_symbol(entry);
    return real == nullptr || (first != nullptr && first != real);
  }();
  return come_first;
}

void require_seen_image(const void *code) {
  thread_local const void *last_seen = nullptr;
  if (wrappers_come_first() || code == last_seen)
    return;
  if (const link_map *object = object_around(code);
      object != nullptr && !has_offload_binary(code) &&
      names_symbol(*object, "__tgt_register_lib"))
    throw NoDevice(std::string("libomptarget comes before libapollo; ") +
                   how_to_link);
  last_seen = code;
}

void require_seen_mappings() {
  thread_local unsigned long long loads_at_search = 0;
  if (wrappers_come_first() || loads_at_search == count_loads())
    return;
  loads_at_search = count_loads();
  for (const std::string &path : paths_of_loaded_objects())
    for (const char *symbol : {"__tgt_target_data_begin_mapper",
                               "__tgt_target_data_begin_nowait_mapper",
                               "omp_target_alloc", "omp_target_associate_ptr"})
      if (bypasses_wrapper(path, symbol))
        fail((path.empty() ? "the program" : path) +
             " puts data on devices, but calls libomptarget where Apollo "
             "cannot see it; " +
             how_to_link);
}

} // namespace apollo::runtime
