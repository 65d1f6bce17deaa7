// Turns checking on, before any code that uses Apollo can run.
#include "check/device_check.hpp"
#include "check/results/result_check.hpp"
#include "support/settings.hpp"

namespace apollo::runtime {
namespace {

[[gnu::constructor]] void start_checking() {
  const Check check = requested_check();
  if (check == Check::results)
    start_result_check();
  else if (check == Check::strict_device)
    start_device_check();
}

} // namespace
} // namespace apollo::runtime
