// Hands one of RAJA's parallel loops, over one container, to its plan.
#pragma once

#include <apollo/detail/guarantees.hpp>
#include <apollo/detail/launcher.hpp>
#include <apollo/detail/raja/body.hpp>
#include <apollo/detail/raja/parameters.hpp>
#include <apollo/detail/raja/policies.hpp>
#include <apollo/detail/raja/spaces.hpp>

#include <cstdint>
#include <iterator>
#include <tuple>
#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

/// All kinds of segment in an index set make one kernel.
template <class Of, bool InSet, class = void> struct IndicesOf {
  using Type = typename Of::Indices;
};
template <class Of>
struct IndicesOf<Of, true, std::enable_if_t<Of::is_segment>> {
  using Type = IndexSet<typename Of::Index>;
};

/// Whether the body can be called with the integer as it is.
template <class Func, class Source, class... Reducers>
inline constexpr bool needs_no_adapter = false;
template <class Func, class Value>
inline constexpr bool needs_no_adapter<Func, Numbered<Value>> =
    std::conjunction_v<std::is_integral<Value>,
                       std::is_invocable<Func &, Value &>>;

template <class Kernel>
bool run_plan(const Segment &segment, typename Kernel::Body &body) {
  if (segment.begin >= segment.end)
    return true;
  if constexpr (std::is_same_v<typename Kernel::Policy, raja_scheduled_exec>)
    if (!Launcher<Kernel>::is_independent(segment, body))
      return false;
  Launcher<Kernel>::run(Kernel::Space::from(segment), body);
  return true;
}

template <class Policy, class Indices, class Source, class Func,
          class... Reducers>
bool launch_body(const Segment &segment, [[maybe_unused]] Source source,
                 Func &func,
                 [[maybe_unused]] std::tuple<Reducers &...> reducers) {
  constexpr bool is_plain = needs_no_adapter<Func, Source, Reducers...>;
  using Body =
      std::conditional_t<is_plain, Func, Adapted<Func, Source, Reducers...>>;
  using Kernel = Loop<Policy, Indices, Body>;
  if constexpr (!Launcher<Kernel>::has_plan) {
    return false;
  } else if constexpr (is_plain) {
    return raja::run_plan<Kernel>(segment, func);
  } else {
    Body body{std::as_const(func), source, {}};
    if (!raja::run_plan<Kernel>(segment, body))
      return false;
    raja::deliver(body.totals, reducers,
                  std::index_sequence_for<Reducers...>());
    return true;
  }
}

/// False if RAJA is to run the loop.
template <class Policy, bool InSet, class Container, class Func,
          class... Params>
bool launch(Container &container, Func &func,
            RAJA::expt::ForallParamPack<Params...> &params) {
  using std::begin;
  using std::end;
  using Of = SpaceOf<std::remove_const_t<Container>>;
  const auto first = begin(container);
  Segment segment = Of::segment(first, std::distance(first, end(container)));
  if constexpr (InSet)
    segment.num_segments = segments_in_set;
  return raja::launch_body<Policy, typename IndicesOf<Of, InSet>::Type>(
      segment, Of::source(first), func,
      raja::reducers_in(params, std::index_sequence_for<Params...>()));
}

} // namespace apollo::detail::raja
