#pragma once

#include "RAJA/parameters.hpp"
#include "RAJA/plugins.hpp"
#include "RAJA/policies.hpp"
#include "RAJA/schedules.hpp"
#include "RAJA/segments.hpp"

#include <omp.h>

#include <tuple>
#include <type_traits>
#include <utility>

namespace RAJA {

using Done = resources::EventProxy<resources::Host>;

namespace internal {
struct GenericWrapperBase {};
template <class Body> struct has_privatizer : std::false_type {};

/// Runs this thread's share of a loop.
template <class Schedule, class Container, class Body, class... Params,
          std::size_t... Numbers>
void run_part(Container &container, Body &body,
              [[maybe_unused]] std::tuple<Params...> &params,
              std::index_sequence<Numbers...> /*all*/) {
  [[maybe_unused]] auto own =
      std::make_tuple(std::get<Numbers>(params).start()...);
  const auto first = container.begin();
  share<Schedule>(container.end() - first, [&](Index_type k) {
    std::apply(
        [&](auto &...totals) { body(first[k], totals...); },
        std::tuple_cat(std::apply([](auto &...one) { return std::tie(one...); },
                                  std::get<Numbers>(own))...));
  });
  (std::get<Numbers>(params).finish(std::get<Numbers>(own)), ...);
}

template <class Schedule, class Container, class Body, class... Params>
Done run_part(Container &container, Body &body,
              expt::ForallParamPack<Params...> &pack) {
  internal::run_part<Schedule>(container, body, pack.param_tup,
                               std::index_sequence_for<Params...>());
  return Done({});
}
} // namespace internal

namespace policy::sequential {
template <class Container, class Body, class Pack>
Done forall_impl(resources::Host /*host*/, const seq_exec & /*exec*/,
                 Container &&container, Body &&body, Pack pack) {
  return internal::run_part<seq_exec>(container, body, pack);
}
} // namespace policy::sequential

namespace policy::simd {
template <class Container, class Body, class Pack>
Done forall_impl(resources::Host /*host*/, const simd_exec & /*exec*/,
                 Container &&container, Body &&body, Pack pack) {
  return internal::run_part<seq_exec>(container, body, pack);
}
} // namespace policy::simd

namespace policy::omp {
template <class Schedule, class Container, class Body, class Pack>
Done forall_impl(resources::Host host,
                 const omp_for_schedule_exec<Schedule> & /*exec*/,
                 Container &&container, Body &&body, Pack pack) {
  RAJA::internal::run_part<Schedule>(container, body, pack);
#pragma omp barrier
  return Done(host);
}

template <class Container, class Body, class Inner, class Pack>
Done forall_impl(resources::Host host,
                 const omp_parallel_exec<Inner> & /*exec*/,
                 Container &&container, Body &&body, Pack pack) {
#pragma omp parallel
  {
    auto own = body;
    forall_impl(host, Inner(), container, own, pack);
  }
  return Done(host);
}
} // namespace policy::omp

namespace detail {
template <class Body, class Index, class... Arguments> struct HoldBodyArgs_host;

template <class Container, class Body, class Count> struct icount_adapter {
  template <class Position> void operator()(const Position &k) const {
    body(static_cast<Count>(k + start), first[k]);
  }

  Body body;
  decltype(std::declval<Container>().begin()) first;
  Count start;
};

template <class Policy, class Container, class Body, class Pack>
Done run(const Policy &exec, Container &container, Body body, Pack pack) {
  return forall_impl(resources::Host(), exec, container, std::move(body), pack);
}

template <class Outer, class Inner, class Set, class Body, class Pack>
Done run(const ExecPolicy<Outer, Inner> & /*exec*/, Set &set, Body body,
         Pack pack) {
  const auto run_segment = [&](int number) {
    set.segmentCall(number, [own = body, pack](const auto &segment) mutable {
      forall_impl(resources::Host(), Inner(), segment, own, pack);
    });
  };
  return detail::run(Outer(), std::as_const(set), run_segment,
                     expt::ForallParamPack<>());
}

template <class... Arguments, std::size_t... Numbers>
auto all_but_last([[maybe_unused]] std::tuple<Arguments &...> arguments,
                  std::index_sequence<Numbers...> /*wanted*/) {
  using All = std::tuple<std::decay_t<Arguments>...>;
  return expt::ForallParamPack<std::tuple_element_t<Numbers, All>...>{
      {std::get<Numbers>(arguments)...}};
}
} // namespace detail

inline namespace policy_by_value_interface {
template <class Policy, class Container, class... Rest>
Done forall(Policy &&exec, resources::Host /*host*/, Container &&container,
            Rest &&...rest) {
  constexpr std::size_t last = sizeof...(Rest) - 1;
  util::callPreLaunchPlugins({});
  const Done done =
      detail::run(exec, container, std::get<last>(std::tie(rest...)),
                  detail::all_but_last(std::tie(rest...),
                                       std::make_index_sequence<last>()));
  util::callPostLaunchPlugins({});
  return done;
}

template <class Policy, class Container, class Body>
Done forall(Policy &&exec, Container &&container, Body &&body) {
  return policy_by_value_interface::forall(exec, resources::Host(), container,
                                           body);
}

template <class Policy, class Container, class Count, class Body>
Done forall_Icount(Policy &&exec, Container &&container, Count start,
                   Body &&body) {
  const RangeSegment positions(0, container.end() - container.begin());
  detail::icount_adapter<Container, std::decay_t<Body>, Count> counting{
      body, container.begin(), start};
  return forall_impl(resources::Host(), exec, positions, counting,
                     expt::ForallParamPack<>());
}
} // namespace policy_by_value_interface

template <class Policy, class First, class... Rest>
auto forall(First &&first, Rest &&...rest)
    -> std::enable_if_t<!std::is_same_v<std::decay_t<First>, Policy>, Done> {
  if constexpr (std::is_same_v<std::decay_t<First>, resources::Host>)
    return policy_by_value_interface::forall(Policy(), first, rest...);
  else
    return policy_by_value_interface::forall(Policy(), resources::Host(), first,
                                             rest...);
}

template <class Policy, class Container, class Count, class Body>
Done forall_Icount(Container &&container, Count start, Body &&body) {
  return policy_by_value_interface::forall_Icount(Policy(), container, start,
                                                  body);
}

} // namespace RAJA
