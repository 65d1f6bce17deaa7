#include "check/summary.hpp"

#include "check/checked_kernels.hpp"
#include "check/common/verdicts.hpp"
#include "support/launcher.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

namespace apollo::runtime {
namespace {

struct CheckedProcess {
  const strict::Attachment &device;
  pid_t id;
  std::optional<int> rank;
};

struct CheckTotals {
  std::uint64_t kernels = 0;
  std::uint64_t kernels_on_device = 0;
  std::uint64_t launches = 0;
  /// A line for each kernel that was not always checked.
  std::string gaps;
};

std::string why_never_on_device(const CheckedKernel &kernel) {
  if (!kernel.refusal.empty())
    return kernel.refusal;
  if (kernel.attempts != 0)
    return "it fell back to the host, as its warning says";
  if (const auto forced = settings().forced;
      forced && forced->kind != VariantKind::offload)
    return "APOLLO_VARIANT keeps it on the host";
  return "it was launched only on the host";
}

CheckTotals add_up_kernels() {
  CheckTotals totals;
  for (const CheckedKernel *kernel : checked_kernels()) {
    if (!kernel->is_for_device)
      continue;
    const std::uint64_t launches = kernel->device_launches;
    ++totals.kernels;
    totals.kernels_on_device += launches != 0 ? 1 : 0;
    totals.launches += launches;
    if (launches == 0)
      totals.gaps += "  never on the device: " + kernel->name + ": " +
                     why_never_on_device(*kernel) + "\n";
    else if (launches < kernel->all_launches)
      totals.gaps +=
          "  on the host for " +
          counted(kernel->all_launches - launches, "launch", "launches") +
          ": " + kernel->name + "\n";
  }
  return totals;
}

void print_summary(const CheckedProcess &process, const CheckTotals &totals) {
  std::string text = "apollo: checked " +
                     counted(totals.launches, "launch", "launches") + " of " +
                     std::to_string(totals.kernels_on_device) + " of " +
                     counted(totals.kernels, "kernel", "kernels");
  if (const auto all = process.device.launches(); all > totals.launches)
    text += ", and " +
            counted(all - totals.launches, "other launch", "other launches");
  if (process.rank)
    text += ", on rank " + std::to_string(*process.rank);
  text += "\n" + totals.gaps;
  if (process.device.smallest_block != 0)
    text += "  not watched, for lack of memory protection keys: heap blocks "
            "under " +
            std::to_string(process.device.smallest_block) + " bytes\n";
  std::fputs(text.c_str(), stderr);
}

void summarise(int status, void *argument) {
  const auto &process = *static_cast<const CheckedProcess *>(argument);
  // A child of fork has inherited the counts.
  if (getpid() != process.id)
    return;
  const CheckTotals totals = add_up_kernels();
  print_summary(process, totals);
  if (status != 0 || totals.launches != 0)
    return;
  if (totals.kernels != 0)
    fail("nothing was checked: no kernel ran on the device");
  if (process.device.launches() != 0)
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

void summarise_at_exit(const strict::Attachment &device) {
  static CheckedProcess process{device, getpid(), launched_rank().in_job};
  // Registered before main, it runs after all destructors and their kernels.
  on_exit(summarise, &process);
}

} // namespace apollo::runtime
