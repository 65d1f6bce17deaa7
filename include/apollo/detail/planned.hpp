// Routes each forall to the plan that the compiler appended for it.
#pragma once

#include <apollo/detail/device_launch.hpp>
#include <apollo/detail/footprint.hpp>
#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/kernel.hpp>
#include <apollo/detail/key.hpp>
#include <apollo/detail/routes.hpp>

#include <cstdint>

namespace apollo::detail {
namespace {

template <class BoundKey, class Deferred = void> struct Plan {
  static_assert(sizeof(BoundKey) == 0,
                "this forall has no plan: the source has changed since it was "
                "rewritten, or host and device code see different loops");
};

/// What Launcher derives from in the final compile.
template <class Kernel> struct Planned {
  using Index = typename Kernel::Index;
  using Body = typename Kernel::Body;

  // Through a pointer, Clang does not check the plan as if it were device code.
  static constexpr auto *run_plan =
      &Plan<typename BindFreeKey<Kernel>::Key>::run;
  using Key = typename BindFreeKey<Kernel>::Key;

  static void run(Index begin, Index end, Body &body) {
    // Not `if constexpr`: device passes need the plan for its target region.
    constexpr bool nested_in_kernel = in_device_code();
    if (nested_in_kernel)
      detail::run_serial<BodyUse::shared>(begin, end, body);
    else
      run_plan(begin, end, body);
  }
};

/// What Launcher derives from while the compiler analyses a file.
template <class Kernel> struct Probed {
  using Index = typename Kernel::Index;
  using Body = typename Kernel::Body;
  using Key = typename BindFreeKey<Kernel>::Key;

  [[gnu::used]] static void iteration(Body &body, Index i) {
    detail::iterate(body, i);
  }

  static void run(Index begin, Index end, Body &body) {
    detail::run_serial<BodyUse::shared>(begin, end, body);
  }
};

template <class Kernel, auto Run>
void erased(std::int64_t begin, std::int64_t end, void *body) {
  using Index = typename Kernel::Index;
  Run(static_cast<Index>(begin), static_cast<Index>(end),
      *static_cast<typename Kernel::Body *>(body));
}

template <class Body> void *address_of(Body &body) {
  return const_cast<void *>(
      static_cast<const volatile void *>(__builtin_addressof(body)));
}

/// The dispatch stub of a gpu_parallel_exec loop.
template <class ThePlan, class Index, class Body>
void dispatch_to_device(Index begin, Index end, Body &body) {
  launch_on_device(ThePlan::kernel, static_cast<std::int64_t>(begin),
                   static_cast<std::int64_t>(end), detail::address_of(body));
}

/// The dispatch stub of an auto_exec loop.
template <class ThePlan, class Index, class Body>
void dispatch_tuned(Index begin, Index end, Body &body) {
  static thread_local Routes routes;
  const auto first = static_cast<std::int64_t>(begin);
  const auto last = static_cast<std::int64_t>(end);
  Route &route = routes.by_size[size_class(trip_count(first, last))];
  const bool is_settled =
      routes.epoch == routing_epoch.load(std::memory_order_relaxed) &&
      route.is_open();
  if (__builtin_expect(!is_settled, false))
    return launch_tuned(ThePlan::kernel, routes, first, last,
                        detail::address_of(body));

  const Variant variant = route.take();
  if (variant == Variant::seq)
    ThePlan::seq(begin, end, body);
  else if (variant == Variant::simd)
    ThePlan::simd(begin, end, body);
  else
    ThePlan::omp(begin, end, body);
}

} // namespace
} // namespace apollo::detail
