// libomptarget's device memory routines. They are looked up at run time, so a
// program that does not offload loads neither it nor the LLVM that it needs.
#pragma once

#include <omp.h>

#include <cstdint>

namespace apollo::runtime {

/// libomptarget's own definition, not our wrapper. Null if it is not loaded.
void *find_in_libomptarget(const char *name);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define APOLLO_ROUTINE(name)                                                   \
  decltype(::name) *name = find<decltype(::name)>(#name)
// NOLINTEND(bugprone-macro-parentheses)

struct Libomptarget {
  template <class Function> static Function *find(const char *name) {
    return reinterpret_cast<Function *>(find_in_libomptarget(name));
  }

  bool is_device(int number) const {
    return number >= 0 && number < omp_get_num_devices();
  }
  /// It would otherwise load them in the first launch.
  void load_images(int device) const {
    update(nullptr, device, 0, nullptr, nullptr, nullptr, nullptr, nullptr,
           nullptr);
  }

  /// It stays initialised until as many binaries have been unregistered.
  void (*start)() = find<void()>("__tgt_rtl_init");
  using Update = void(void *location, std::int64_t device, std::int32_t count,
                      void *bases, void *pointers, void *sizes, void *types,
                      void *names, void *mappers);
  Update *update = find<Update>("__tgt_target_data_update_mapper");
  APOLLO_ROUTINE(omp_get_num_devices);
  APOLLO_ROUTINE(omp_get_initial_device);
  APOLLO_ROUTINE(omp_target_alloc);
  APOLLO_ROUTINE(omp_target_free);
  APOLLO_ROUTINE(omp_target_memcpy);
  APOLLO_ROUTINE(omp_target_is_present);
  APOLLO_ROUTINE(omp_get_mapped_ptr);
  APOLLO_ROUTINE(omp_target_associate_ptr);
  APOLLO_ROUTINE(omp_target_disassociate_ptr);
};
#undef APOLLO_ROUTINE

/// Null while it is not loaded.
const Libomptarget *libomptarget();

bool has_devices();

} // namespace apollo::runtime
