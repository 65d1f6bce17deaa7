#include "kernel/kernel_state.hpp"

#include "device/loader/offload_binary.hpp"
#include "support/locked.hpp"
#include "support/untrapped.hpp"

#include <list>

namespace apollo::runtime {
namespace {

struct Registry {
  std::list<KernelState> states;
  std::map<std::string, KernelTuning> by_identity;
  std::vector<KernelTuning *> in_launch_order;
};

/// Files compiled with other flags may give a kernel other variants.
std::string identity_of(const detail::Kernel &kernel,
                        const Capabilities &capabilities) {
  std::string identity =
      std::string(kernel.info->loop_id) + kernel.info->body_hash;
  for (const bool has : {capabilities.has_seq, capabilities.has_simd[0],
                         capabilities.has_simd[1], capabilities.has_simd[2],
                         capabilities.has_private_copies, capabilities.has_omp,
                         capabilities.has_offload})
    identity += has ? '+' : '-';
  return identity;
}

} // namespace

KernelState &KernelState::of(detail::Kernel &kernel) {
  if (KernelState *known = kernel.state.load())
    return *known;

  const Untrapped untrapped;
  const bool is_refused =
      kernel.info->device_id != 0 &&
      is_refused_by_device_pass(kernel.info, kernel.info->device_id);
  const Locked<Registry> registry;
  if (KernelState *known = kernel.state.load())
    return *known;
  if (is_refused)
    kernel.offload = nullptr;

  Description description;
  detail::Footprint footprint(description);
  kernel.describe(footprint);
  const Capabilities capabilities = Capabilities::of(kernel, description);
  const auto [entry, is_new] = registry->by_identity.try_emplace(
      identity_of(kernel, capabilities), *kernel.info, capabilities);
  // A loop that is left as written has no variants to report.
  if (is_new && (kernel.seq != nullptr || kernel.simd[0] != nullptr))
    registry->in_launch_order.push_back(&entry->second);
  KernelState &state = registry->states.emplace_back(
      entry->second, std::move(description),
      is_refused ? "the device sees other code for it than the host does"
                 : kernel.info->refusal);
  kernel.state.store(&state);
  return state;
}

std::vector<KernelTuning *> launched_kernels() {
  return Locked<Registry>()->in_launch_order;
}

} // namespace apollo::runtime
