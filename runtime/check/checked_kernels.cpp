#include "check/checked_kernels.hpp"

#include "check/common/verdicts.hpp"
#include "device/loader/libomptarget.hpp"
#include "kernel/kernel_state.hpp"
#include "support/immortal.hpp"
#include "support/settings.hpp"

#include <map>
#include <mutex>
#include <utility>

namespace apollo::runtime {
namespace {

struct CheckLedger {
  const strict::Attachment *device = nullptr;
  std::mutex mutex;
  std::map<const KernelTuning *, CheckedKernel> kernels;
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
  const auto [entry, is_new] = ledger.kernels.try_emplace(&state.tuning);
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

class CheckedLaunch final : public LaunchObserver {
public:
  explicit CheckedLaunch(CheckedKernel &kernel) : kernel(kernel) {}
  CheckedLaunch(const CheckedLaunch &) = delete;
  CheckedLaunch &operator=(const CheckedLaunch &) = delete;
  ~CheckedLaunch() override { device_observer = outer; }

  void note_device_launch() override {
    if (immortal<CheckLedger>().device->launches() == 0)
      refuse_to_check(
          "OpenMP does not report its launches; unset OMP_TOOL, and "
          "use no other OMPT tool");
    ++kernel.device_launches;
  }

  CheckedKernel &kernel;

private:
  LaunchObserver *outer = std::exchange(device_observer, this);
};

} // namespace

const CheckedKernel *launching_kernel() {
  const auto *launch = static_cast<CheckedLaunch *>(device_observer);
  return launch != nullptr ? &launch->kernel : nullptr;
}

std::unique_ptr<LaunchObserver> count_launch(detail::Kernel &kernel,
                                             const Launch & /*launch*/,
                                             const Variant &variant) {
  CheckedKernel &record = record_for(kernel);
  ++record.all_launches;
  record.attempts += variant.kind == VariantKind::offload ? 1 : 0;
  return std::make_unique<CheckedLaunch>(record);
}

const strict::Attachment &attach_strict_device(strict::Attach &attach) {
  auto &ledger = immortal<CheckLedger>();
  ledger.device = attach([] {
    const CheckedKernel *kernel = launching_kernel();
    return kernel != nullptr ? kernel->name.c_str() : nullptr;
  });
  return *ledger.device;
}

std::vector<const CheckedKernel *> checked_kernels() {
  auto &ledger = immortal<CheckLedger>();
  const std::lock_guard lock(ledger.mutex);
  return ledger.in_launch_order;
}

} // namespace apollo::runtime
