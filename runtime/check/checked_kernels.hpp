// Under APOLLO_CHECK: which kernel each thread is launching, and where the
// launches of each kernel ran.
#pragma once

#include "check/interface.hpp"
#include "dispatch/kernel_state.hpp"
#include "support/settings.hpp"

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace apollo::runtime {

struct CheckedKernel {
  std::string name;
  /// False if its policy keeps it on the host.
  bool is_for_device = false;
  /// Why it has no offload variant. Empty if it has one.
  std::string refusal;
  std::atomic<std::uint64_t> attempts{0};
  std::atomic<std::uint64_t> device_launches{0};
  std::atomic<std::uint64_t> all_launches{0};
};

/// Null outside of a launch, and unless checking.
inline thread_local CheckedKernel *launching_kernel = nullptr;

const strict::Attachment &attach_strict_device(strict::Attach &attach);

/// In the order of their first launches.
std::vector<const CheckedKernel *> checked_kernels();

/// Lives for one launch, and does nothing unless checking.
class CheckedLaunch {
public:
  CheckedLaunch(detail::Kernel &kernel, const Variant &variant) {
    if (is_checking)
      begin(kernel, variant.kind == VariantKind::offload);
  }
  CheckedLaunch(const CheckedLaunch &) = delete;
  CheckedLaunch &operator=(const CheckedLaunch &) = delete;
  ~CheckedLaunch() {
    if (is_checking)
      launching_kernel = outer;
  }

  /// When the kernel that this thread is launching has run on the device.
  static void note_device_launch();

private:
  void begin(detail::Kernel &kernel, bool tries_device);

  CheckedKernel *outer = nullptr;
};

} // namespace apollo::runtime
