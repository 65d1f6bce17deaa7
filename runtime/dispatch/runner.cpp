#include "dispatch/runner.hpp"

#include "device/device.hpp"
#include "device/offload.hpp"
#include "support/messages.hpp"

namespace apollo::runtime {

Runner::Outcome Runner::run(Variant variant) {
  if (variant == Variant::offload)
    return run_on_device();
  count(variant);
  const std::array on_host{kernel.seq, kernel.simd, kernel.omp};
  on_host[static_cast<std::size_t>(variant)](launch.begin, launch.end,
                                             launch.body);
  return Outcome::ran;
}

bool Runner::follow_mapped_data() {
  if (data().mapped.empty())
    return false;
  if (kernel.offload == nullptr)
    report_failure(kernel.info->refusal);
  run_on_device();
  return true;
}

const LaunchData &Runner::data() {
  try {
    if (!evaluated)
      evaluated = evaluate_launch(state.description, launch);
  } catch (const OffloadFailure &failure) {
    fail(state.learning.location +
         ": cannot read mapped data: " + failure.what());
  }
  return *evaluated;
}

Runner::Outcome Runner::run_on_device() {
  Outcome outcome = Outcome::fell_back;
  try {
    offload(kernel.offload, launch, data());
    count(Variant::offload);
    return Outcome::ran;
  } catch (const OffloadFailure &failure) {
    report_failure(failure.what());
    if (dynamic_cast<const NoDevice *>(&failure) != nullptr)
      outcome = Outcome::has_no_device;
  }
  run(default_variant());
  return outcome;
}

void Runner::count(Variant variant) const {
  if (settings().report)
    ++state.learning.launches[static_cast<std::size_t>(variant)];
}

void Runner::report_failure(const std::string &reason) {
  const auto describe = [&](const char *what) {
    return state.learning.location + ": the kernel " + what + ": " + reason;
  };
  if (!data().mapped.empty())
    fail(describe("touches data that the application mapped to a device, but "
                  "cannot run there"));
  if (settings().offload_is_mandatory)
    fail(describe("cannot be offloaded, and OMP_TARGET_OFFLOAD is mandatory"));
  if (!state.learning.has_warned.exchange(true))
    warn(describe("runs on host threads"));
}

} // namespace apollo::runtime
