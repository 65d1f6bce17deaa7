// Turns checking on, before any code that uses Apollo can run.
#include "check/device_coverage.hpp"
#include "check/resident_check.hpp"
#include "check/restart.hpp"
#include "check/results/coverage.hpp"
#include "check/results/result_check.hpp"
#include "support/settings.hpp"
#include "support/watch.hpp"

#include <dlfcn.h>

namespace apollo::runtime {
namespace {

[[gnu::constructor]] void start_checking() {
  const Check check = requested_check();
  if (check == Check::results) {
    is_checking_results = true;
    observe_launch = check_results;
    watch(detail::watch_results, true);
    summarise_results_at_exit();
  }
  if (check != Check::strict_device)
    return;
  attach_strict_device(load_strict_device());
  // libomptarget reports to a tool only if it can open libomp by this name,
  // which its search path may lack. Ours has it, and the loader remembers.
  dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD);
  is_checking = true;
  observe_launch = count_launch;
  observe_array = check_resident;
}

} // namespace
} // namespace apollo::runtime
