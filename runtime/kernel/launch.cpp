// The entry points of the dispatch stubs.
#include "data/extents/extents.hpp"
#include "device/mappings.hpp"
#include "heap/heap.hpp"
#include "kernel/caliper_regions.hpp"
#include "kernel/host_variants.hpp"
#include "kernel/shared_threshold.hpp"
#include "kernel/tuned_launch.hpp"
#include "profile/thread_profile.hpp"
#include "session/features.hpp"
#include "support/settings.hpp"
#include "support/watch.hpp"

#include <apollo/detail/float_environment.hpp>
#include <apollo/detail/omp_team.hpp>

#include <algorithm>

namespace apollo::detail {
namespace {

/// See OrderCheck.
bool needs_seq(Kernel &kernel, const Segment &segment, void *body) {
  return runtime::KernelState::of(kernel).description.is_written_for_host &&
         would_have_one_thread() && may_need_order(kernel, segment, body);
}

/// Lets the profile count the launches that the stub makes between two calls of
/// the runtime. A Runner counts its own.
class RouteCount {
public:
  RouteCount(const Kernel &kernel, const Routes &routes)
      : kernel(kernel), routes(routes) {
    if (is_wanted)
      runtime::count_routed_launches(routes);
  }
  RouteCount(const RouteCount &) = delete;
  RouteCount &operator=(const RouteCount &) = delete;
  ~RouteCount() {
    using namespace runtime;
    if (!is_wanted || routes.epoch % 2 != 0)
      return;
    const KernelTuning &tuning = kernel.state.load()->tuning;
    note_routes(routes, tuning.number(), [&](std::uint8_t destination) {
      const Variant variant = tuning.variant_at(destination);
      return variant.kind == VariantKind::offload ? std::nullopt
                                                  : std::optional(variant);
    });
  }

private:
  const bool is_wanted = runtime::settings().takes_profile();
  const Kernel &kernel;
  const Routes &routes;
};

} // namespace

inline namespace APOLLO_INTERFACE {

Atomic<std::uint32_t> routing_epoch{0};
Atomic<std::uint8_t> watching{0};

bool tuning_is_off() {
  return runtime::settings().mode == runtime::Mode::off &&
         runtime::settings().pins.empty();
}

bool are_iterations_independent(Kernel &kernel, const Segment &segment,
                                void *body) {
  // A list may repeat an index.
  return segment.kind != SegmentKind::list &&
         !may_need_order(kernel, segment, body);
}

bool may_need_order(Kernel &kernel, const Segment &segment, void *body) {
  const auto &description = runtime::KernelState::of(kernel).description;
  return description.may_need_order ||
         !runtime::writes_are_disjoint(description, {segment, body});
}

void *begin_described_loop(Kernel &kernel, const Segment &segment, void *body) {
  runtime::residency().require_nothing_lost();
  return new auto(runtime::Runner(kernel, {segment, body}).pin_as_written());
}

void launch_on_device(Kernel &kernel, const Segment &segment, void *body) {
  runtime::Runner runner(kernel, {segment, body});
  runtime::run_profiled(runner, {runtime::VariantKind::offload});
}

void launch_on_host(Kernel &kernel, const Segment &segment, void *body) {
  runtime::Runner runner(kernel, {segment, body});
  runner.run(runner.tuning().capabilities.usual());
}

void launch_routed(Kernel &kernel, Routes &routes, std::uint8_t destination,
                   const Segment &segment, void *body) {
  using namespace runtime;
  const Variant variant = kernel.state.load()->tuning.variant_at(destination);
  const bool is_in_order = needs_seq(kernel, segment, body);
  if (variant.kind != VariantKind::offload) {
    routes.kept_in_order += is_in_order ? 1 : 0;
    run_host_variant(kernel, is_in_order ? Variant{VariantKind::seq} : variant,
                     segment, body);
  } else if (is_in_order) {
    Runner(kernel, {segment, body}).run_in_order();
  } else {
    Runner(kernel, {segment, body}).run(variant);
  }
}

void launch_tuned(Kernel &kernel, Routes &routes, const Segment &segment,
                  void *body) {
  using namespace runtime;
  const bool is_profiled = notice_profiler();
  // Read first: if data is mapped after the check, the routes are out of date.
  const std::uint32_t epoch = routing_epoch.load();
  if (threading_threshold().is_in_trial())
    threading_threshold().count_run();
  const Launch launch{segment, body};
  Runner runner(kernel, launch);
  const RouteCount count(kernel, routes);
  runner.look_for_cuda_memory();
  const bool may_be_mapped = runner.heeds_mappings() && mappings().may_exist();
  if (may_be_mapped && runner.follows_mapped_data())
    return run_profiled(runner, runner.variant_for_mapped_data());

  if (needs_seq(kernel, segment, body))
    return runner.run_in_order();

  // Only scalar code may run, and a device would not trap where the loop does.
  if (!has_default_float_environment()) {
    runner.run(
        variant_without_tuning(runner.tuning().capabilities, launch.trips()));
    return;
  }

  // An odd epoch never matches inline, so each launch comes here first.
  const bool must_see_every_launch =
      may_be_mapped || is_profiled || is_watching(kernel.watch) ||
      threading_threshold().is_in_trial() || heap::was_on_device_lately();
  routes.epoch = epoch | (must_see_every_launch ? 1U : 0U);
  if (const std::uint32_t version = threading_threshold().version();
      routes.threshold_version != version ||
      (routes.features != 0 && routes.features != feature_version())) {
    routes.features = 0;
    routes.threshold_version = version;
    std::fill_n(routes.by_size, size_class_count, Route());
  }
  TunedLaunch(runner, launch).run(routes);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
