#include "kernel/tuned_launch.hpp"

#include "heap/heap.hpp"
#include "kernel/caliper_regions.hpp"
#include "kernel/shared_threshold.hpp"
#include "profile/thread_profile.hpp"
#include "support/settings.hpp"
#include "tuning/ranking.hpp"

#include <omp.h>

#include <algorithm>
#include <chrono>

namespace apollo::runtime {
namespace {

using Outcome = Runner::Outcome;

/// The primary thread also uses its routes outside of parallel regions. So it
/// keeps one made inside only for launches too short to gain from threads.
constexpr double too_short_for_threads = 5e-6;
/// Caliper does not tell when it starts to profile.
constexpr std::uint32_t most_launches_beside_caliper = 16384;

} // namespace

void run_profiled(Runner &runner, const Variant &variant) {
  const ProfiledLaunch profiled(runner.tuning(), variant);
  runner.run(variant);
}

TunedLaunch::TunedLaunch(Runner &runner, const Launch &launch)
    : runner(runner), kernel(runner.tuning()), segment(launch.segment),
      features{launch.trips(), static_cast<double>(segment.stride),
               static_cast<double>(segment.num_segments)} {}

void TunedLaunch::run(detail::Routes &routes) {
  const bool is_in_trial = threading_threshold().is_in_trial();
  detail::Route &route = routes.by_size[detail::size_class(features.size)];
  const bool takes_route =
      route.is_open() && (!is_in_trial || omp_in_parallel() != 0);
  if (kernel.capabilities.has_offload && !kernel.is_fixed()) {
    runner.report_unusable_gpu();
    // In a tracked heap, faults keep a route's launches right.
    const bool places_each_launch =
        is_watching(detail::watch_residents) || heap::was_on_device_lately();
    if ((places_each_launch || (heap::is_in_use() && !takes_route)) &&
        omp_in_parallel() == 0 && run_placed(routes, places_each_launch))
      return;
  }

  if (takes_route)
    return run_profiled(runner, kernel.variant_at(route.take()));
  const Run run = omp_in_parallel() != 0 ? run_in_parallel()
                                         : run_at_top_level(is_in_trial);
  if (!run.has_fallen_back())
    open_route(routes);
}

void TunedLaunch::open_route(detail::Routes &routes) const {
  if (pick.unmeasured <= 1)
    return;
  const unsigned size_class = detail::size_class(features.size);
  std::uint32_t launches = pick.unmeasured - 1;
  if (caliper::is_in_use())
    launches = std::min(launches, most_launches_beside_caliper);
  // A selector that measures comes back often enough by itself.
  if (settings().takes_profile() && !tuning_context->selector.learns() &&
      settings().mode != Mode::record)
    launches =
        std::min(launches,
                 launches_until_timed({kernel.number(), picked(), size_class}));
  routes.by_size[size_class] = detail::Route(
      kernel.destination_of(tuning_context->variants[pick.alternative]),
      launches);
  // An older version stays, so that it closes the routes that it belongs to.
  if (routes.features == 0)
    routes.features = pick.features;
}

TunedLaunch::Run TunedLaunch::run_in_parallel() {
  if (omp_get_thread_num() == 0)
    features.longest_granted = too_short_for_threads;
  pick_in(Context::in_parallel);
  return run_or_withdraw();
}

TunedLaunch::Run TunedLaunch::run_at_top_level(bool is_in_trial,
                                               bool is_timed) {
  Workload &workload = kernel.workload(segment.kind, features.size);
  const bool is_restrained =
      workload.is_restrained() &&
      (is_in_trial ||
       threading_threshold().trials() != kernel.earlier_threshold_trials);
  if (is_in_trial)
    features.longest_granted = 0;
  pick_worthwhile_in(is_restrained ? Context::restrained : Context::top_level);
  const Run run = run_or_withdraw(is_in_trial || is_timed);
  if (run.has_fallen_back() || !tuning_context->selector.learns())
    return run;

  const auto items = static_cast<double>(features.size);
  const CostModel &model =
      tuning_context->selector.tunable().alternatives[pick.alternative].model;
  if (is_in_trial)
    workload.add_to_trial(items, run.seconds);
  else if (is_restrained || picked().kind == VariantKind::omp)
    workload.pay_for_trials(model, items, std::max(pick.unmeasured, 1U));
  if (pick.unmeasured == 0)
    workload.update(model, items, run.seconds);
  return run;
}

/// False if the launch touches no array that could stay on a device.
bool TunedLaunch::run_placed(detail::Routes &routes, bool places_each_launch) {
  const bool learns =
      kernel.tuning_context(segment.kind, Context::resident_on_host)
          .selector.learns();
  std::unique_lock lock(kernel.mutex);
  Placement &placement = kernel.placement(segment, features.size);
  const bool skips_choice =
      !places_each_launch && (!learns || placement.can_skip_choice());
  lock.unlock();
  const std::optional<Side> side =
      skips_choice ? Side::host : choose_side(learns ? &placement : nullptr);
  if (!side)
    return false;
  lock.lock();
  if (places_each_launch || (learns && placement.is_measuring_host()))
    features.longest_granted = 0;
  lock.unlock();

  Run run{};
  if (!learns) {
    pick_in(Context::resident);
    run = run_or_withdraw();
  } else if (side == Side::host && !is_watching(detail::watch_residents)) {
    run = run_at_top_level(threading_threshold().is_in_trial(),
                           /*is_timed=*/true);
  } else {
    features.longest_granted = 0;
    pick_in(side == Side::device ? Context::resident_on_device
                                 : Context::resident_on_host);
    run = run_picked(SideChoice::tuned, true);
    if (!run.has_fallen_back() && pick.unmeasured == 0)
      tuning_context->selector.record(pick, features, run.seconds);
  }

  const bool opens_route =
      !run.has_fallen_back() && !places_each_launch && side == Side::host;
  if (opens_route)
    open_route(routes);
  lock.lock();
  if (learns && run.has_fallen_back())
    placement.withdraw_device();
  else if (learns)
    placement.record(*side, features.size, run.seconds,
                     opens_route ? std::max(pick.unmeasured, 1U) : 1);
  return true;
}

/// With no placement, it only tells whether there is a choice.
std::optional<Side> TunedLaunch::choose_side(Placement *placement) {
  const std::vector<AccessRange> accesses = runner.rough_accesses();
  auto held = residency().lock();
  const std::vector<TransferCost> transfer_costs =
      residency().transfer_costs(accesses);
  if (transfer_costs.empty() && !heap::is_in_use())
    return std::nullopt;
  if (placement == nullptr)
    return Side::host;
  std::unique_lock lock(kernel.mutex);
  const Side side = placement->choose(transfer_costs, features.size);
  lock.unlock();
  held.unlock();
  return side == Side::device && !is_worth_trying_device(*placement)
             ? Side::host
             : side;
}

void TunedLaunch::pick_in(Context context) {
  tuning_context = &kernel.tuning_context(segment.kind, context);
  tuning_context->stride.store(segment.stride, std::memory_order_relaxed);
  tuning_context->num_segments.store(segment.num_segments,
                                     std::memory_order_relaxed);
  pick = tuning_context->selector.pick(features);
}

void TunedLaunch::pick_worthwhile_in(Context context) {
  pick_in(context);
  if (picked().kind != VariantKind::offload ||
      !kernel.capabilities.offloads_to_gpu)
    return;
  Selector &selector = tuning_context->selector;
  const auto best = selector.seconds_to_beat(pick, features);
  if (!best || !runner.rules_out_gpu(*best))
    return;
  selector.rule_out(pick, features, offloaded_alternatives());
  pick_in(context);
}

bool TunedLaunch::is_worth_trying_device(Placement &placement) {
  if (!kernel.capabilities.offloads_to_gpu)
    return true;
  std::unique_lock lock(kernel.mutex);
  const auto best = placement.seconds_to_beat(features.size);
  lock.unlock();
  const auto least = best ? runner.rules_out_gpu(*best) : std::nullopt;
  if (!least)
    return true;
  lock.lock();
  placement.rule_out_device(features.size, *least);
  return false;
}

std::vector<std::size_t> TunedLaunch::offloaded_alternatives() const {
  const auto &places = tuning_context->variants;
  return all_where(places.size(), [&](std::size_t i) {
    return kernel.variants[places[i]].kind == VariantKind::offload;
  });
}

const Variant &TunedLaunch::picked() const {
  return kernel.variants[tuning_context->variants[pick.alternative]];
}

TunedLaunch::Run TunedLaunch::run_picked(SideChoice side_choice,
                                         bool is_timed) {
  const Variant &variant = picked();
  const ProfiledLaunch profiled(kernel, variant);
  if (!is_timed)
    return {runner.run(variant, side_choice), 0};
  const double moving_before = TrackedArray::seconds_moving();
  const auto start = std::chrono::steady_clock::now();
  const Outcome outcome = runner.run(variant, side_choice);
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  // Another thread's faults may have taken longer than all of it.
  const double moving = TrackedArray::seconds_moving() - moving_before;
  return {outcome, elapsed.count() - (moving < elapsed.count() ? moving : 0)};
}

/// It is also timed if the selector asks.
TunedLaunch::Run TunedLaunch::run_or_withdraw(bool is_timed) {
  const Run run =
      run_picked(SideChoice::forced, is_timed || pick.unmeasured == 0);
  Selector &selector = tuning_context->selector;
  if (run.has_fallen_back())
    for (const std::size_t i : offloaded_alternatives())
      selector.withdraw(i, run.outcome == Outcome::has_no_device
                               ? std::nullopt
                               : std::optional(features.size));
  else if (pick.unmeasured == 0)
    selector.record(pick, features, run.seconds);
  return run;
}

} // namespace apollo::runtime
