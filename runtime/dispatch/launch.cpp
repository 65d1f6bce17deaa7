// The entry points of the dispatch stubs: chooses the variant of a launch.
#include "device/mappings.hpp"
#include "dispatch/runner.hpp"
#include "dispatch/watch.hpp"

#include <omp.h>

#include <chrono>

namespace apollo::runtime {
namespace {

using detail::Route;
using Outcome = Runner::Outcome;

/// The primary thread also uses its routes outside of parallel regions. So it
/// keeps one made inside only for launches too short to gain from threads.
constexpr double too_short_for_threads = 5e-6;

struct Timed {
  Outcome outcome;
  /// Without moving Resident arrays, which later launches gain from.
  double seconds;
};

Timed run_timed(Runner &runner, Variant variant, Choice choice) {
  const double moving_before = ResidentArray::seconds_moving();
  const auto start = std::chrono::steady_clock::now();
  const Outcome outcome = runner.run(variant, choice);
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  return {outcome,
          elapsed.count() - (ResidentArray::seconds_moving() - moving_before)};
}

void run_fixed(Runner &runner, const detail::Kernel &kernel, Route &route) {
  Variant variant = settings().forced.value_or(runner.default_variant());
  if (!has_variant(kernel, variant))
    variant = runner.default_variant();
  if (variant != Variant::offload)
    route = Route(variant, Route::most_launches);
  runner.run(variant);
}

void run_and_learn(Runner &runner, const Launch &launch, Route &route) {
  Learning &learning = runner.learning();
  const std::uint64_t trips = launch.trips();
  const bool in_parallel = omp_in_parallel() != 0;

  std::unique_lock lock(learning.mutex);
  SizeTuner &tuner = learning.tuner(
      launch.segment, in_parallel ? Context::in_parallel : Context::top_level);
  const std::size_t chosen = tuner.next(trips);
  lock.unlock();
  const auto [outcome, seconds] =
      run_timed(runner, static_cast<Variant>(chosen), Choice::forced);

  lock.lock();
  if (outcome == Outcome::has_no_device)
    return tuner.withdraw(chosen);
  if (outcome == Outcome::fell_back)
    return tuner.withdraw(chosen, trips);

  const auto grant = tuner.record(trips, chosen, seconds);
  if (!grant || static_cast<Variant>(grant->alternative) == Variant::offload)
    return;
  if (in_parallel && omp_get_thread_num() == 0 &&
      grant->seconds > too_short_for_threads)
    return;
  tuner.accept(trips, *grant);
  route = Route(static_cast<Variant>(grant->alternative), grant->runs);
}

/// False if the launch touches no array that could stay on a device.
bool run_and_place(Runner &runner, const Launch &launch) {
  Learning &learning = runner.learning();
  const std::uint64_t trips = launch.trips();
  const std::vector<Touch> touches = runner.rough_touches();

  auto held = residency().lock();
  const std::vector<Stake> stakes = residency().stakes(touches);
  if (stakes.empty())
    return false;
  std::unique_lock lock(learning.mutex);
  Placement &placement = learning.placement(launch.segment, trips);
  SizeTuner &tuner = learning.tuner(launch.segment, Context::resident);
  const Side side = placement.choose(stakes, trips);
  const Variant variant = side == Side::device
                              ? Variant::offload
                              : static_cast<Variant>(tuner.next(trips));
  lock.unlock();
  held.unlock();
  const auto [outcome, seconds] = run_timed(runner, variant, Choice::tuned);

  lock.lock();
  if (outcome != Outcome::ran) {
    placement.withdraw_device();
    return true;
  }
  placement.record(side, trips, seconds);
  if (side == Side::host)
    tuner.record(trips, static_cast<std::size_t>(variant), seconds);
  return true;
}

} // namespace
} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

Atomic<std::uint32_t> routing_epoch{0};
Atomic<std::uint8_t> watching{0};

void launch_on_device(Kernel &kernel, const Segment &segment, void *body) {
  runtime::Runner(kernel, {segment, body}).run(Variant::offload);
}

void launch_on_host(Kernel &kernel, const Segment &segment, void *body) {
  runtime::Runner runner(kernel, {segment, body});
  runner.run(runner.default_variant());
}

void launch_tuned(Kernel &kernel, Routes &routes, const Segment &segment,
                  void *body) {
  using namespace runtime;
  // Read first: if data is mapped after the check, the routes are out of date.
  const std::uint32_t epoch = routing_epoch.load();
  const bool may_be_mapped = mappings().may_exist();
  const Launch launch{segment, body};
  Runner runner(kernel, launch);
  if (may_be_mapped && runner.follow_mapped_data())
    return;

  // An odd epoch never matches inline, so each launch comes here first.
  const bool must_see_every_launch =
      may_be_mapped || settings().report || is_watching(kernel.watch);
  routes.epoch = epoch | (must_see_every_launch ? 1U : 0U);

  const bool is_fixed = settings().forced || !settings().tune;
  if (!is_fixed && kernel.offload != nullptr && is_watching(watch_residents) &&
      omp_in_parallel() == 0 && run_and_place(runner, launch))
    return;
  Route &route = routes.by_size[size_class(launch.trips())];
  if (route.is_open())
    runner.run(route.take());
  else if (is_fixed)
    run_fixed(runner, kernel, route);
  else
    run_and_learn(runner, launch, route);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
