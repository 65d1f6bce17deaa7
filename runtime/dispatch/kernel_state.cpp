#include "dispatch/kernel_state.hpp"

#include "support/immortal.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <list>

namespace apollo::runtime {
namespace {

// By variant. No machine forks threads or launches on a device faster.
const std::vector<double> &least_seconds() {
  struct Floors {
    std::vector<double> seconds{0, 0, 0.3e-6, 5e-6};
  };
  return immortal<Floors>().seconds;
}

struct Registry {
  std::mutex mutex;
  std::list<KernelState> states;
  std::map<std::string, Learning> by_identity;
  std::vector<Learning *> in_launch_order;
};

std::string identity_of(const detail::Kernel &kernel) {
  std::string identity =
      std::string(kernel.info->loop_id) + kernel.info->body_hash;
  for (std::size_t i = 0; i < detail::variant_count; ++i)
    identity += has_variant(kernel, static_cast<Variant>(i)) ? '+' : '-';
  return identity;
}

} // namespace

Learning::Learning(const detail::Kernel &kernel)
    : location(kernel.info->location), func(kernel.info->func) {
  for (std::size_t i = 0; i < has.size(); ++i)
    has[i] = has_variant(kernel, static_cast<Variant>(i));
}

SizeTuner &Learning::tuner(const detail::Segment &segment, Context context) {
  auto found = tuners.find({segment.kind, context});
  if (found == tuners.end()) {
    SizeTuner fresh(least_seconds());
    for (std::size_t i = 0; i < has.size(); ++i) {
      const auto variant = static_cast<Variant>(i);
      if (!has[i] ||
          (variant == Variant::offload && context != Context::top_level) ||
          (variant == Variant::omp && context == Context::in_parallel))
        fresh.withdraw(i);
    }
    found = tuners
                .emplace(std::pair{segment.kind, context},
                         Tuned{SegmentFeatures(segment), std::move(fresh)})
                .first;
  }
  found->second.latest = SegmentFeatures(segment);
  return found->second.tuner;
}

Placement &Learning::placement(const detail::Segment &segment,
                               std::uint64_t trips) {
  Placed &placed = placements
                       .try_emplace({segment.kind, detail::size_class(trips)},
                                    Placed{trips, trips, {}})
                       .first->second;
  placed.smallest = std::min(placed.smallest, trips);
  placed.largest = std::max(placed.largest, trips);
  return placed.placement;
}

KernelState &KernelState::of(detail::Kernel &kernel) {
  if (KernelState *known = kernel.state.load())
    return *known;

  auto &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  if (KernelState *known = kernel.state.load())
    return *known;

  const auto [entry, is_new] =
      registry.by_identity.try_emplace(identity_of(kernel), kernel);
  if (is_new)
    registry.in_launch_order.push_back(&entry->second);
  KernelState &state = registry.states.emplace_back(entry->second);
  detail::Footprint footprint(state.description);
  kernel.describe(footprint);
  kernel.state.store(&state);
  return state;
}

std::vector<Learning *> launched_kernels() {
  auto &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  return registry.in_launch_order;
}

bool has_variant(const detail::Kernel &kernel, Variant variant) {
  switch (variant) {
  case Variant::seq:
    return kernel.seq != nullptr;
  case Variant::simd:
    return kernel.simd != nullptr;
  case Variant::omp:
    return kernel.omp != nullptr;
  case Variant::offload:
    return kernel.offload != nullptr;
  }
  return false;
}

} // namespace apollo::runtime
