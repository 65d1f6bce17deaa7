// Routes each forall to the plan that the compiler appended for it.
#pragma once

#include <apollo/detail/device_launch.hpp>
#include <apollo/detail/float_environment.hpp>
#include <apollo/detail/footprint.hpp>
#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/inspector.hpp>
#include <apollo/detail/kernel.hpp>
#include <apollo/detail/key.hpp>
#include <apollo/detail/launcher.hpp>
#include <apollo/detail/omp_team.hpp>
#include <apollo/detail/policy_traits.hpp>
#include <apollo/detail/private_copies.hpp>
#include <apollo/detail/reducing_loops.hpp>
#include <apollo/detail/results.hpp>
#include <apollo/detail/routes.hpp>
#include <apollo/detail/wide_loops.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace apollo::detail {
namespace {

/// A device pass may instantiate more than the host's, but runs none of that.
template <class BoundKey, class Deferred = void> struct Plan {
  static_assert(sizeof(BoundKey) == 0 || in_device_code(),
                "this forall has no plan: the source has changed since it was "
                "rewritten");
  static constexpr unsigned findings = 0;
  static constexpr std::uint64_t timer = 0;
  static constexpr std::nullptr_t kernel = nullptr;
  static void run(typename KernelOf<BoundKey, Deferred>::Space /*space*/,
                  typename KernelOf<BoundKey, Deferred>::Body & /*body*/) {}
};

/// The plan of a loop that its own library is to run.
struct LeftAsWritten {
  static constexpr std::nullptr_t run = nullptr;
  /// Hidden if the plan knows which data the loop touches.
  static constexpr std::nullptr_t kernel = nullptr;
};

/// What Launcher derives from in the final compile.
template <class Kernel> struct Planned {
  using Space = typename Kernel::Space;
  using Body = typename Kernel::Body;
  using Key = typename BindKey<Kernel>::Key;
  // Also where it is left as written, its layout is compared with the plan's.
  static_assert(sizeof(Body) != 0);

  // Through a pointer, Clang does not check the plan as if it were device code.
  static constexpr auto *run_plan = &Plan<Key>::run;
  static constexpr bool has_plan = !std::is_base_of_v<LeftAsWritten, Plan<Key>>;
  static constexpr unsigned findings = Plan<Key>::findings;
  static constexpr std::uint64_t timer = Plan<Key>::timer;

  static void *fetch_data([[maybe_unused]] const Segment &segment,
                          [[maybe_unused]] Body &body) {
    if constexpr (std::is_null_pointer_v<decltype(Plan<Key>::kernel)>)
      return begin_unplanned_loop();
    else
      return begin_described_loop(Plan<Key>::kernel, segment,
                                  detail::address_of(body));
  }

  // Inlined early, or the optimiser would go over the loop in each wrapper.
  [[gnu::always_inline]] static void run(Space space, Body &body) {
    // Not `if constexpr`: device passes need the plan for its target region.
    constexpr bool nested_in_kernel = in_device_code();
    if (nested_in_kernel)
      run_over<Serial<>>(space, body);
    else
      run_plan(space, body);
  }

  static bool are_callees_certified() {
    if constexpr (in_device_code())
      return true;
    else
      return Plan<Key>::are_callees_certified();
  }

  static bool is_independent([[maybe_unused]] const Segment &segment,
                             [[maybe_unused]] Body &body) {
    if constexpr (in_device_code())
      return true;
    else
      return are_iterations_independent(Plan<Key>::kernel, segment,
                                        detail::address_of(body));
  }
};

template <class T> void destroy(T *object) { object->~T(); }

/// What Launcher derives from while the compiler analyses a file.
template <class Kernel> struct Probed {
  using Space = typename Kernel::Space;
  using Body = typename Kernel::Body;
  using Key = typename BindKey<Kernel>::Key;
  static constexpr bool has_plan = true;
  static constexpr unsigned findings = 0;
  static constexpr std::uint64_t timer = 0;

  [[gnu::used]] static void iteration(Body &body, typename Kernel::Index i) {
    detail::iterate(body, i);
  }

  [[gnu::used]] static void copy([[maybe_unused]] void *to,
                                 [[maybe_unused]] const Body &from) {
    if constexpr (copies_body<typename Kernel::Policy>)
      detail::destroy(::new (to) Body(from));
  }

  static void run(Space space, Body &body) {
    if constexpr (may_offload<typename Kernel::Policy>)
      nested_device_loop(space, body);
    else
      nested_host_loop(space, body);
  }

  static bool are_callees_certified() { return true; }

  static bool is_independent(const Segment & /*segment*/, Body & /*body*/) {
    return true;
  }

  static void *fetch_data(const Segment & /*segment*/, Body & /*body*/) {
    return nullptr;
  }

  // The analysis recognises nested loops by these two names.
  static void nested_device_loop(Space space, Body &body) {
    run_over<Serial<>>(space, body);
  }
  static void nested_host_loop(Space space, Body &body) {
    run_over<Serial<>>(space, body);
  }
};

template <class Kernel, class HostLoop>
void erased(const Segment &segment, void *body) {
  run_over<HostLoop>(Kernel::Space::from(segment),
                     *static_cast<typename Kernel::Body *>(body),
                     segment.subtotals);
}

template <class Kernel, class HostLoop> constexpr HostVariant variant_of() {
  if constexpr (std::is_same_v<HostLoop, Absent>)
    return nullptr;
  else
    return erased<Kernel, HostLoop>;
}

template <class ThePlan> bool must_run_scalar() {
  return !std::is_same_v<typename ThePlan::scalar, Absent> &&
         !has_default_float_environment();
}

/// The dispatch stub of a loop with one variant, on the calling thread.
template <class ThePlan, class HostLoop, class Space, class Body>
void dispatch_on_host(Space space, Body &body) {
  const bool is_watched = (watching.peek() & ThePlan::watch) != 0;
  if (__builtin_expect(is_watched || must_run_scalar<ThePlan>(), false))
    launch_on_host(ThePlan::kernel, space.erased(), detail::address_of(body));
  else
    run_over<HostLoop>(space, body);
}

/// The dispatch stub of a cpu_parallel_exec loop.
template <class ThePlan, class Space, class Body>
void dispatch_to_threads(Space space, Body &body) {
  launch_on_host(ThePlan::kernel, space.erased(), detail::address_of(body));
}

/// The dispatch stub of a gpu_parallel_exec loop.
template <class ThePlan, class Space, class Body>
void dispatch_to_device(Space space, Body &body) {
  launch_on_device(ThePlan::kernel, space.erased(), detail::address_of(body));
}

/// A library's team of one thread keeps the order of iterations, and lanes do
/// not. So such a launch runs `seq`, unless a check shows that it need not.
enum class OrderCheck : std::uint8_t { never, if_long, always };

template <class ThePlan, OrderCheck Check, class Space, class Body>
bool keeps_to_seq(std::uint64_t trips, Space space, Body &body) {
  // Lanes would not win back the time of the check.
  constexpr std::uint64_t shortest_checked = 1024;
  return would_have_one_thread() &&
         ((Check == OrderCheck::if_long && trips < shortest_checked) ||
          may_need_order(ThePlan::kernel, space.erased(),
                         detail::address_of(body)));
}

/// The dispatch stub of an auto_exec loop. The optimiser knows it by name.
template <class ThePlan, OrderCheck Check = OrderCheck::never, class Space,
          class Body>
void dispatch_tuned(Space space, Body &body) {
  constexpr bool has_kinds = is_of_any_kind<Space>;
  static thread_local Routes by_kind[has_kinds ? segment_kind_count : 1];
  Routes &routes = by_kind[has_kinds ? static_cast<unsigned>(space.kind) : 0];
  const std::uint64_t trips = trip_count(static_cast<std::int64_t>(space.begin),
                                         static_cast<std::int64_t>(space.end));
  Route &route = routes.by_size[size_class(trips)];
  // `seq` is the scalar code, and reading the control register takes some 5 ns.
  const bool is_settled = routes.epoch == routing_epoch.peek() &&
                          route.is_open() &&
                          (route.leads_to_seq() || !must_run_scalar<ThePlan>());
  if (__builtin_expect(!is_settled, false))
    return launch_tuned(ThePlan::kernel, routes, space.erased(),
                        detail::address_of(body));

  std::uint8_t destination = route.take();
  if constexpr (Check != OrderCheck::never)
    if (destination != to_seq && destination < to_runtime &&
        keeps_to_seq<ThePlan, Check>(trips, space, body)) {
      destination = to_seq;
      ++routes.kept_in_order;
    }
  if (destination == to_seq)
    run_over<typename ThePlan::seq>(space, body);
  else if (destination == to_simd)
    run_over<typename ThePlan::simd>(space, body);
  else if (destination == to_avx2)
    run_over<typename ThePlan::avx2>(space, body);
  else if (destination == to_avx512)
    run_over<typename ThePlan::avx512>(space, body);
  else
    launch_routed(ThePlan::kernel, routes, destination, space.erased(),
                  detail::address_of(body));
}

} // namespace
} // namespace apollo::detail
