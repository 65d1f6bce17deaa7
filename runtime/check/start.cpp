// Turns checking on, before any code that uses Apollo can run.
#include "check/checked_kernels.hpp"
#include "check/restart.hpp"
#include "check/summary.hpp"
#include "support/settings.hpp"

#include <dlfcn.h>

namespace apollo::runtime {
namespace {

[[gnu::constructor]] void start_checking() {
  if (!check_is_requested())
    return;
  const strict::Attachment &device = attach_strict_device(load_strict_device());
  // libomptarget reports to a tool only if it can open libomp by this name,
  // which its search path may lack. Ours has it, and the loader remembers.
  dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD);
  summarise_at_exit(device);
  is_checking = true;
}

} // namespace
} // namespace apollo::runtime
