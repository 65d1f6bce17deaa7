// Takes over RAJA::region, and the `omp_for` loops of RAJA::forall in it, by
// overloads as in forall.hpp.
#pragma once

#include <apollo/detail/raja/containers.hpp>
#include <apollo/detail/raja/work_sharing.hpp>

#include <type_traits>
#include <utility>

// RAJA's parallel loops are regions too. Their lambdas lead to these.
namespace RAJA {
template <class Func> void apollo_is_in_raja(const Func &);
namespace policy::omp {
template <class Func> void apollo_is_in_raja(const Func &);
} // namespace policy::omp
} // namespace RAJA

namespace apollo::detail::raja {

/// Hides them from a `using namespace RAJA`.
void apollo_is_in_raja();

template <class Func, class = void>
inline constexpr bool is_users_region = std::is_class_v<Func>;
template <class Func>
inline constexpr bool
    is_users_region<Func, decltype(apollo_is_in_raja(std::declval<Func &>()))> =
        false;

struct RegionCode {
  template <class Func> void operator()(const Func &body) const {
    Func own = body;
    own();
  }
};

/// RAJA moves the body into a loop of the user's, and lends a thread's copy to
/// the `omp for` inside its own parallel loops.
template <class Container, class Func>
using IfSharedLoop = std::enable_if_t<
    !RAJA::type_traits::is_index_set<Container>::value && is_known_body<Func> &&
        (!std::is_reference_v<Func> || counts_iterations<std::decay_t<Func>>),
    RAJA::resources::EventProxy<RAJA::resources::Host>>;

template <class Policy, class Container, class Func>
void share_container(const Policy &exec, Container &container, Func &body) {
  RAJA::expt::ForallParamPack<> none;
  const auto source = raja::over<Tag<Policy>, false>(container, body, none);
  using Own =
      WithThreadVariables<std::decay_t<decltype(source)>, PartKind::reference>;
  // The plan has the body's address, so a store could change its captures. A
  // copy keeps them in registers, and a body that has a plan cannot tell.
  using Held = std::conditional_t<
      Launcher<KernelFor<Tag<Policy>, std::decay_t<Own>>>::has_plan &&
          std::is_trivially_copy_constructible_v<Func> &&
          Reflected<Func>::is_lambda,
      Func, Func &>;
  raja::share<Tag<Policy>>(source, [&] {
    Held own = body;
    RAJA::policy::omp::forall_impl(RAJA::resources::Host(), exec, container,
                                   own, none);
  });
}

} // namespace apollo::detail::raja

namespace RAJA::expt {

template <class Schedule, class Container, class Func>
apollo::detail::raja::IfSharedLoop<Container, Func>
forall_impl(resources::Host host, const omp_for_schedule_exec<Schedule> &exec,
            Container &&container, Func &&body, ForallParamPack<> /*none*/) {
  apollo::detail::raja::share_container(exec, container, body);
  return {host};
}

template <class Schedule, class Container, class Func>
apollo::detail::raja::IfSharedLoop<Container, Func>
forall_impl(resources::Host host,
            const omp_for_nowait_schedule_exec<Schedule> &exec,
            Container &&container, Func &&body, ForallParamPack<> /*none*/) {
  apollo::detail::raja::share_container(exec, container, body);
  return {host};
}

} // namespace RAJA::expt

namespace RAJA::policy::omp {

template <class Func>
std::enable_if_t<
    apollo::detail::raja::is_users_region<std::remove_const_t<Func>>>
region_impl(const omp_parallel_region &policy, Func &body) {
  namespace ours = apollo::detail::raja;
  if (ours::run_once(body, ours::RegionCode()))
    return;
  const ours::HostData kept;
  // With a reference as its argument, this is RAJA's own.
  omp::region_impl<Func &>(policy, body);
}

} // namespace RAJA::policy::omp
