#include "dispatch/kernel_state.hpp"

#include "device/offload_binary.hpp"
#include "support/immortal.hpp"
#include "support/untrapped.hpp"

#include <list>

namespace apollo::runtime {
namespace {

struct Registry {
  std::mutex mutex;
  std::list<KernelState> states;
  std::map<std::string, Learning> by_identity;
  std::vector<Learning *> in_launch_order;
};

/// Files compiled with other flags may give a kernel other variants.
std::string identity_of(const detail::Kernel &kernel,
                        const Abilities &abilities) {
  std::string identity =
      std::string(kernel.info->loop_id) + kernel.info->body_hash;
  for (const bool has :
       {abilities.has_seq, abilities.has_simd[0], abilities.has_simd[1],
        abilities.has_simd[2], abilities.has_omp, abilities.has_offload})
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
  auto &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  if (KernelState *known = kernel.state.load())
    return *known;
  if (is_refused)
    kernel.offload = nullptr;

  Description description;
  detail::Footprint footprint(description);
  kernel.describe(footprint);
  const Abilities abilities = Abilities::of(kernel, description);
  const auto [entry, is_new] = registry.by_identity.try_emplace(
      identity_of(kernel, abilities), *kernel.info, abilities);
  if (is_new)
    registry.in_launch_order.push_back(&entry->second);
  KernelState &state = registry.states.emplace_back(
      entry->second, std::move(description),
      is_refused ? "the device sees other code for it than the host does"
                 : kernel.info->refusal);
  kernel.state.store(&state);
  return state;
}

std::vector<Learning *> launched_kernels() {
  auto &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  return registry.in_launch_order;
}

} // namespace apollo::runtime
