#include "device/rank_device.hpp"

#include "device/loader/libomptarget.hpp"
#include "device/mappings.hpp"
#include "support/launcher.hpp"

#include <apollo/detail/interface.hpp>

#include <dlfcn.h>
#include <omp.h>

#include <atomic>

namespace apollo::runtime {
namespace {

std::atomic<bool> follows_default_device{false};

} // namespace

int device_of_rank() {
  static const std::optional<int> launched = launched_rank().on_node;
  static const char *const chosen = std::getenv("OMP_DEFAULT_DEVICE");
  // Device code may reach the application's data where no analysis sees it.
  // This stays set, or Resident arrays would change devices with each mapping.
  if (mappings().any_is_listed())
    follows_default_device = true;

  const int usual = omp_get_default_device();
  if (follows_default_device || usual != 0 ||
      (chosen != nullptr && *chosen != '\0'))
    return usual;
  const int rank = launched.value_or(noted_rank_on_node);
  return rank != 0 && has_devices()
             ? rank % libomptarget()->omp_get_num_devices()
             : usual;
}

} // namespace apollo::runtime

/// Nothing else tells a choice of device 0 from no choice.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" APOLLO_EXPORT void omp_set_default_device(int device) {
  static const auto real =
      reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, __func__));
  apollo::runtime::follows_default_device = true;
  real(device);
}
