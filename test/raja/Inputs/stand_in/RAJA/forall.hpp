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
template <class Body, class = void> struct has_privatizer : std::false_type {};
template <class Body>
struct has_privatizer<Body, typename Body::privatizer> : std::true_type {};

/// Calls `run` with this thread's arguments for the parameters.
template <class... Params, class Run>
void with_arguments(const expt::ForallParamPack<Params...> &pack, Run run) {
  camp::apply(
      [&](const Params &...each) {
        const auto with = [&](auto... own) {
          camp::apply(
              run, std::tuple_cat(camp::apply(
                       [](auto &...one) { return std::tie(one...); }, own)...));
          (each.finish(own), ...);
        };
        with(each.start()...);
      },
      pack.param_tup);
}

/// Runs this thread's share of a loop.
template <class Schedule, class Container, class Body, class Pack>
Done run_part(Container &container, Body &body, Pack &pack) {
  internal::with_arguments(pack, [&](auto &...totals) {
    const auto first = container.begin();
    share<Schedule>(container.end() - first,
                    [&](Index_type k) { body(first[k], totals...); });
  });
  return Done({});
}

/// For the loops that RAJA writes out, and that no overload can take.
template <class Policy, class Container, class Body>
void run_plainly(Policy exec, const Container &container, const Body &body) {
  struct Own : GenericWrapperBase {
    using privatizer = void;
    explicit Own(const Body &body) : body(body) {}
    void operator()(typename Container::value_type i) { body(i); }

    std::conditional_t<forks<Policy>, Body, const Body &> body;
  } own(body);
  forall_impl(resources::Host(), exec, container, own,
              expt::ForallParamPack<>());
}
} // namespace internal

namespace expt {
template <class Pack, class Body, class Argument>
void invoke_body(Pack &pack, Body &body, Argument &first) {
  internal::with_arguments(pack,
                           [&](auto &...totals) { body(first, totals...); });
}
} // namespace expt

template <class Policy, class Body> void region(Body &&body) {
  region_impl(Policy(), body);
}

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
template <class Body>
void region_impl(const omp_parallel_region & /*policy*/, Body &&body) {
#pragma omp parallel
  {
    auto own = body;
    own();
  }
}

template <class Schedule, class Container, class Body, class Pack>
Done forall_impl(resources::Host /*host*/,
                 const omp_for_nowait_schedule_exec<Schedule> & /*exec*/,
                 Container &&container, Body &&body, Pack pack) {
  return RAJA::internal::run_part<Schedule>(container, body, pack);
}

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
  RAJA::region<omp_parallel_region>([&] {
    auto own = body;
    forall_impl(host, Inner(), container, own, pack);
  });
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

template <class... Arguments> auto &last_of(Arguments &...all) {
  return std::get<sizeof...(Arguments) - 1>(std::tie(all...));
}

template <class All, std::size_t... Numbers>
auto pack_of([[maybe_unused]] All all,
             std::index_sequence<Numbers...> /*wanted*/) {
  return expt::ForallParamPack<
      std::decay_t<std::tuple_element_t<Numbers, All>>...>{
      {std::get<Numbers>(all)...}};
}
template <class... Arguments> auto all_but_last(Arguments &...all) {
  return detail::pack_of(std::tie(all...),
                         std::make_index_sequence<sizeof...(Arguments) - 1>());
}
} // namespace detail

namespace wrap {
template <class Policy, class Container, class Body, class Pack>
Done forall(resources::Host host, const Policy &exec, Container &container,
            Body body, Pack pack) {
  return forall_impl(host, exec, container, std::move(body), pack);
}

template <class Outer, class Inner, class Set, class Body, class Pack>
Done forall(resources::Host host, const ExecPolicy<Outer, Inner> & /*exec*/,
            Set &set, Body body, Pack pack) {
  const auto run_segment = [&](int number) {
    set.segmentCall(number, [&, own = body](const auto &segment) mutable {
      forall_impl(host, Inner(), segment, own, pack);
    });
  };
  return wrap::forall(host, Outer(),
                      static_cast<const std::decay_t<decltype(set)> &>(set),
                      run_segment, expt::ForallParamPack<>());
}

void forall_Icount(); // It has only its name.
} // namespace wrap

inline namespace policy_by_value_interface {
template <class Policy, class Container, class... Rest>
Done forall(Policy &&exec, resources::Host host, Container &&container,
            Rest &&...rest) {
  const util::PluginContext context;
  auto body = detail::last_of(rest...);
  util::callPreLaunchPlugins(context);
  wrap::forall(host, exec, container, std::move(body),
               detail::all_but_last(rest...));
  util::callPostLaunchPlugins(context);
  return host;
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
    -> std::enable_if_t<!std::is_same<std::decay_t<First>, Policy>::value,
                        Done> {
  if constexpr (__is_same(std::decay_t<First>, resources::Host))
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
