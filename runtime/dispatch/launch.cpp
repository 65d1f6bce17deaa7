// The entry points of the dispatch stubs: chooses the variant of a launch.
#include "device/mappings.hpp"
#include "dispatch/runner.hpp"

#include <apollo/detail/routes.hpp>

#include <omp.h>

#include <chrono>

namespace apollo::runtime {
namespace {

using detail::Route;

/// The primary thread also uses its routes outside of parallel regions. So it
/// keeps one made inside only for launches too short to gain from threads.
constexpr double too_short_for_threads = 5e-6;

void run_fixed(Runner &runner, const detail::Kernel &kernel, Route &route) {
  Variant variant = settings().forced.value_or(runner.default_variant());
  if (!has_variant(kernel, variant))
    variant = runner.default_variant();
  if (variant != Variant::offload)
    route = Route(variant, Route::most_launches);
  runner.run(variant);
}

void run_and_learn(Runner &runner, std::uint64_t trips, Route &route) {
  Learning &learning = runner.learning();
  const bool in_parallel = omp_in_parallel() != 0;
  SizeTuner &tuner = in_parallel ? learning.in_parallel : learning.at_top_level;

  std::unique_lock lock(learning.mutex);
  const std::size_t chosen = tuner.next(trips);
  lock.unlock();

  const auto start = std::chrono::steady_clock::now();
  const Runner::Outcome outcome = runner.run(static_cast<Variant>(chosen));
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;

  lock.lock();
  if (outcome == Runner::Outcome::has_no_device)
    return tuner.withdraw(chosen);
  if (outcome == Runner::Outcome::fell_back)
    return tuner.withdraw(chosen, trips);

  const auto grant = tuner.record(trips, chosen, elapsed.count());
  if (!grant || static_cast<Variant>(grant->alternative) == Variant::offload)
    return;
  if (in_parallel && omp_get_thread_num() == 0 &&
      grant->seconds > too_short_for_threads)
    return;
  tuner.accept(trips, *grant);
  route = Route(static_cast<Variant>(grant->alternative), grant->runs);
}

} // namespace
} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

std::atomic<std::uint32_t> routing_epoch{0};

void launch_on_device(Kernel &kernel, std::int64_t begin, std::int64_t end,
                      void *body) {
  runtime::Runner(kernel, {begin, end, body}).run(Variant::offload);
}

void launch_tuned(Kernel &kernel, Routes &routes, std::int64_t begin,
                  std::int64_t end, void *body) {
  using namespace runtime;
  // Read first: if data is mapped after the check, the routes are out of date.
  const std::uint32_t epoch = routing_epoch.load();
  const bool may_be_mapped = mappings().may_exist();
  Runner runner(kernel, {begin, end, body});
  if (may_be_mapped && runner.follow_mapped_data())
    return;

  // An odd epoch never matches inline, so each launch comes here first.
  const bool must_see_every_launch = may_be_mapped || settings().report;
  routes.epoch = epoch | (must_see_every_launch ? 1U : 0U);

  const std::uint64_t trips = trip_count(begin, end);
  Route &route = routes.by_size[size_class(trips)];
  if (route.is_open())
    runner.run(route.take());
  else if (settings().forced || !settings().tune)
    run_fixed(runner, kernel, route);
  else
    run_and_learn(runner, trips, route);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
