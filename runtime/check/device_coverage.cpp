// Under APOLLO_CHECK=1: which kernel each thread is launching, where the
// launches of each kernel ran, and the summary of that.
#include "check/common/summary.hpp"
#include "check/device_check.hpp"
#include "device/loader/libomptarget.hpp"
#include "kernel/kernel_state.hpp"
#include "kernel/launch_observer.hpp"
#include "support/launcher.hpp"
#include "support/settings.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <utility>

namespace apollo::runtime {
namespace {

struct CheckedKernel {
  std::string name;
  /// False if its policy keeps it on the host.
  bool is_for_device = false;
  bool is_pinned_to_host = false;
  /// Why it has no offload variant. Empty if it has one.
  std::string refusal;
  std::atomic<std::uint64_t> attempts{0};
  std::atomic<std::uint64_t> device_launches{0};
  std::atomic<std::uint64_t> all_launches{0};
};

const strict::Attachment *strict_device = nullptr;
std::optional<int> rank_at_start;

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
  return *KernelRecords<CheckedKernel>::update(state.tuning, [&](auto &record) {
    if (!record.name.empty())
      return &record;
    record.name = name_of(state.tuning);
    record.is_for_device = is_meant_for_device(kernel);
    if (const auto &forced = state.tuning.forced)
      record.is_pinned_to_host = forced->kind != VariantKind::offload;
    if (kernel.offload == nullptr && state.refusal != nullptr)
      record.refusal = state.refusal;
    if (record.is_for_device)
      require_host_device(kernel, state.description);
    return &record;
  });
}

class CheckedLaunch final : public LaunchObserver {
public:
  explicit CheckedLaunch(CheckedKernel &kernel) : kernel(kernel) {}
  CheckedLaunch(const CheckedLaunch &) = delete;
  CheckedLaunch &operator=(const CheckedLaunch &) = delete;
  ~CheckedLaunch() override { device_observer = outer; }

  void note_device_launch() override {
    if (strict_device->launches() == 0)
      refuse_to_check(
          "OpenMP does not report its launches; unset OMP_TOOL, and "
          "use no other OMPT tool");
    ++kernel.device_launches;
  }

  CheckedKernel &kernel;

private:
  LaunchObserver *outer = std::exchange(device_observer, this);
};

std::unique_ptr<LaunchObserver> count_launch(detail::Kernel &kernel,
                                             const Launch & /*launch*/,
                                             const Variant &variant) {
  CheckedKernel &record = record_for(kernel);
  ++record.all_launches;
  record.attempts += variant.kind == VariantKind::offload ? 1 : 0;
  return std::make_unique<CheckedLaunch>(record);
}

std::string why_never_on_device(const CheckedKernel &kernel) {
  if (!kernel.refusal.empty())
    return kernel.refusal;
  if (kernel.attempts != 0)
    return "it fell back to the host, as its warning says";
  if (kernel.is_pinned_to_host)
    return "APOLLO_VARIANT keeps it on the host";
  return "it was launched only on the host";
}

CheckTotals print_summary() {
  CheckTotals totals;
  std::string gaps;
  KernelRecords<CheckedKernel>::for_each([&](const CheckedKernel &kernel) {
    if (!kernel.is_for_device)
      return;
    const std::uint64_t launches = kernel.device_launches;
    totals.add_kernel(launches);
    if (launches == 0)
      gaps += "  never on the device: " + kernel.name + ": " +
              why_never_on_device(kernel) + "\n";
    else if (launches < kernel.all_launches)
      gaps += "  on the host for " +
              counted(kernel.all_launches - launches, "launch", "launches") +
              ": " + kernel.name + "\n";
  });

  std::string text = "apollo: checked " + totals.text();
  if (const auto all = strict_device->launches(); all > totals.launches)
    text += ", and " +
            counted(all - totals.launches, "other launch", "other launches");
  if (rank_at_start)
    text += ", on rank " + std::to_string(*rank_at_start);
  text += "\n" + gaps;
  if (strict_device->smallest_block != 0)
    text += "  not watched, for lack of memory protection keys: heap blocks "
            "under " +
            std::to_string(strict_device->smallest_block) + " bytes\n";
  std::fputs(text.c_str(), stderr);
  return totals;
}

void summarise(int status) {
  const CheckTotals totals = print_summary();
  if (status != 0 || totals.launches != 0)
    return;
  if (totals.kernels != 0)
    fail("nothing was checked: no kernel ran on the device");
  if (strict_device->launches() != 0)
    return;

  const char *message =
      "nothing was checked: no kernel was launched that could run on a device; "
      "was the program built with --apollo-offload=host?";
  // Other ranks may have had all of the work.
  if (is_one_of_several_ranks())
    return warn(message);
  fail(message);
}

} // namespace

const char *launching_kernel() {
  const auto *launch = static_cast<CheckedLaunch *>(device_observer);
  return launch != nullptr ? launch->kernel.name.c_str() : nullptr;
}

void start_device_check() {
  strict_device = load_strict_device()(launching_kernel);
  rank_at_start = launched_rank().in_job;
  summarise_at_exit<summarise>();
  // libomptarget reports to a tool only if it can open libomp by this name,
  // which its search path may lack. Ours has it, and the loader remembers.
  dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD);
  is_checking = true;
  observe_launch = count_launch;
  observe_array = check_resident;
}

} // namespace apollo::runtime
