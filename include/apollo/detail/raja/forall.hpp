// Takes over RAJA's forall without touching RAJA's text or the user's.
//
// Every RAJA::forall ends in an unqualified call of forall_impl, which Clang
// resolves at the end of the file. These overloads are found through the pack
// of parameters, and are more specialised than RAJA's, which a qualified call
// still reaches. So RAJA's plugins, resources and index sets work as before.
#pragma once

#include <apollo/detail/raja/containers.hpp>
#include <apollo/detail/raja/launch.hpp>

#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

/// RAJA moves the body into a plain loop, and lends it to each segment of an
/// index set. A wrong guess would only cost time.
template <class Func>
inline constexpr bool is_in_set =
    std::is_lvalue_reference_v<Func> && !counts_iterations<std::decay_t<Func>>;

/// Not the loop over an index set's segments, or a statement of a RAJA::kernel.
template <class Container, class Func>
using IfUsersLoop =
    std::enable_if_t<!RAJA::type_traits::is_index_set<Container>::value &&
                         !std::is_base_of_v<RAJA::internal::GenericWrapperBase,
                                            std::decay_t<Func>>,
                     RAJA::resources::EventProxy<RAJA::resources::Host>>;

template <class Func> inline constexpr bool is_in_work_group = false;
template <class Body, class Index, class... Arguments>
inline constexpr bool is_in_work_group<
    RAJA::detail::HoldBodyArgs_host<Body, Index, Arguments...>> = true;

template <class Policy, class Func, class Container, class Pack,
          class AsWritten>
[[gnu::always_inline]] inline void
forall([[maybe_unused]] Container &container,
       [[maybe_unused]] std::remove_reference_t<Func> &body,
       [[maybe_unused]] Pack &params, AsWritten as_written) {
  if constexpr (are_known_params<Pack> && is_known_body<Func> &&
                !is_in_work_group<std::decay_t<Func>>) {
    raja::launch<Tag<Policy>>(
        raja::over<Tag<Policy>, is_in_set<Func>>(container, body, params),
        as_written);
  } else {
    const HostData kept;
    as_written();
  }
}

class RunningSet {
public:
  explicit RunningSet(std::size_t segments) {
    if (!is_analysed() && !HostData::is_on_device)
      outer = (*exchange)(segments);
  }
  RunningSet(const RunningSet &) = delete;
  RunningSet &operator=(const RunningSet &) = delete;
  ~RunningSet() {
    if (!is_analysed() && !HostData::is_on_device)
      (*exchange)(outer);
  }

private:
  static std::size_t exchange_count(std::size_t segments) {
    return std::exchange(segments_in_set, segments);
  }
  /// Through a pointer, because a device has no thread-local variables.
  static constexpr auto *exchange = &exchange_count;

  std::size_t outer = 1;
};

} // namespace apollo::detail::raja

namespace RAJA::expt {

template <class Schedule, class Container, class Func, class... Params>
apollo::detail::raja::IfUsersLoop<Container, Func>
forall_impl(resources::Host host,
            const omp_parallel_exec<omp_for_schedule_exec<Schedule>> &exec,
            Container &&container, Func &&body,
            ForallParamPack<Params...> params) {
  apollo::detail::raja::forall<std::decay_t<decltype(exec)>, Func>(
      container, body, params, [&] {
        RAJA::policy::omp::forall_impl(host, exec,
                                       std::forward<Container>(container),
                                       std::forward<Func>(body), params);
      });
  return {host};
}

template <class Container, class Func, class... Params>
[[gnu::always_inline]] inline apollo::detail::raja::IfUsersLoop<Container, Func>
forall_impl(resources::Host host, const seq_exec &exec, Container &&container,
            Func &&body, ForallParamPack<Params...> params) {
  apollo::detail::raja::forall<seq_exec, Func>(
      container, body, params, [&]() APOLLO_INLINE {
        RAJA::policy::sequential::forall_impl(
            host, exec, std::forward<Container>(container),
            std::forward<Func>(body), params);
      });
  return {host};
}

template <class Container, class Func, class... Params>
[[gnu::always_inline]] inline apollo::detail::raja::IfUsersLoop<Container, Func>
forall_impl(resources::Host host, const simd_exec &exec, Container &&container,
            Func &&body, ForallParamPack<Params...> params) {
  apollo::detail::raja::forall<simd_exec, Func>(
      container, body, params, [&]() APOLLO_INLINE {
        RAJA::policy::simd::forall_impl(host, exec,
                                        std::forward<Container>(container),
                                        std::forward<Func>(body), params);
      });
  return {host};
}

template <class... Segments, class Func>
resources::EventProxy<resources::Host>
forall_impl(resources::Host host, const seq_exec &exec,
            const TypedIndexSet<Segments...> &set, Func &&run_segment,
            ForallParamPack<> params) {
  const apollo::detail::raja::RunningSet running(set.getNumSegments());
  return RAJA::policy::sequential::forall_impl(
      host, exec, set, std::forward<Func>(run_segment), params);
}

} // namespace RAJA::expt
