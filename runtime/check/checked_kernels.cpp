#include "check/checked_kernels.hpp"

#include "check/verdicts.hpp"
#include "device/libomptarget.hpp"
#include "support/immortal.hpp"

#include <map>
#include <mutex>
#include <utility>

namespace apollo::runtime {
namespace {

struct CheckLedger {
  const strict::Attachment *device = nullptr;
  std::mutex mutex;
  std::map<const Learning *, CheckedKernel> kernels;
  std::vector<const CheckedKernel *> in_launch_order;
};

/// A tuned kernel that was refused still has several variants.
bool is_meant_for_device(const detail::Kernel &kernel) {
  return kernel.offload != nullptr ||
         (kernel.seq != nullptr && kernel.simd[0] != nullptr);
}

void require_host_device(const detail::Kernel &kernel,
                         const Description &description) {
  if (settings().offload_is_disabled)
    refuse_to_check("OMP_TARGET_OFFLOAD is disabled");
  if (kernel.offloads_to_gpu || !has_devices())
    refuse_to_check("it was not built for the host device; compile and link it "
                    "with --apollo-offload=host");
  if (description.is_unified)
    refuse_to_check("with unified memory its kernels may touch all of the "
                    "host's; rebuild it without");
}

CheckedKernel &record_for(detail::Kernel &kernel) {
  const KernelState &state = KernelState::of(kernel);
  auto &ledger = immortal<CheckLedger>();
  const std::lock_guard lock(ledger.mutex);
  const auto [entry, is_new] = ledger.kernels.try_emplace(&state.learning);
  CheckedKernel &record = entry->second;
  if (!is_new)
    return record;

  record.name = std::string(kernel.info->location) + " in " + kernel.info->func;
  record.is_for_device = is_meant_for_device(kernel);
  if (kernel.offload == nullptr && state.refusal != nullptr)
    record.refusal = state.refusal;
  if (record.is_for_device)
    require_host_device(kernel, state.description);
  ledger.in_launch_order.push_back(&record);
  return record;
}

} // namespace

const strict::Attachment &attach_strict_device(strict::Attach &attach) {
  auto &ledger = immortal<CheckLedger>();
  ledger.device = attach([] {
    return launching_kernel != nullptr ? launching_kernel->name.c_str()
                                       : nullptr;
  });
  return *ledger.device;
}

std::vector<const CheckedKernel *> checked_kernels() {
  auto &ledger = immortal<CheckLedger>();
  const std::lock_guard lock(ledger.mutex);
  return ledger.in_launch_order;
}

void CheckedLaunch::begin(detail::Kernel &kernel, bool tries_device) {
  CheckedKernel &record = record_for(kernel);
  ++record.all_launches;
  record.attempts += tries_device ? 1 : 0;
  outer = std::exchange(launching_kernel, &record);
}

void CheckedLaunch::note_device_launch() {
  if (immortal<CheckLedger>().device->launches() == 0)
    refuse_to_check("OpenMP does not report its launches; unset OMP_TOOL, and "
                    "use no other OMPT tool");
  ++launching_kernel->device_launches;
}

} // namespace apollo::runtime
