// A loop over one container, as a source for its launch.
#pragma once

#include <apollo/detail/raja/body.hpp>
#include <apollo/detail/raja/parameters.hpp>
#include <apollo/detail/raja/policies.hpp>
#include <apollo/detail/raja/spaces.hpp>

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
template <class Func, class Values, class... Reducers>
inline constexpr bool needs_no_adapter = false;
template <class Func, class Value>
inline constexpr bool needs_no_adapter<Func, Numbered<Value>> =
    std::conjunction_v<std::is_integral<Value>,
                       std::is_invocable<Func &, Value &>>;

template <class Func> inline constexpr bool counts_iterations = false;
template <class Range, class Body, class Index>
inline constexpr bool
    counts_iterations<RAJA::detail::icount_adapter<Range, Body, Index>> = true;

/// Whether a plan can run what RAJA passes as `Func &&`.
template <class Func>
inline constexpr bool is_known_body =
    !std::is_const_v<std::remove_reference_t<Func>> &&
    !RAJA::internal::has_privatizer<std::decay_t<Func>>::value;

template <class Tag, bool InSet, class Container, class Func, class Reducers>
struct OverContainer;

template <class Tag, bool InSet, class Container, class Func, class... Reducers>
struct OverContainer<Tag, InSet, Container, Func, std::tuple<Reducers &...>> {
  using Of = SpaceOf<std::remove_const_t<Container>>;
  using Indices = typename IndicesOf<Of, InSet>::Type;

  static auto first_in(Container &container) {
    using std::begin;
    return begin(container);
  }
  using Values = decltype(Of::source(first_in(std::declval<Container &>())));

  static constexpr bool is_sequential = std::is_same_v<Tag, raja_sequential>;
  static constexpr bool is_plain = needs_no_adapter<Func, Values, Reducers...>;
  using Body = std::conditional_t<
      is_plain, Func,
      std::conditional_t<is_sequential, Accumulating<Func, Values, Reducers...>,
                         Adapted<Func, Values, Reducers...>>>;

  template <class Use> bool with_body(Use use) const {
    using std::end;
    const auto first = first_in(container);
    Segment segment = Of::segment(first, std::distance(first, end(container)));
    if constexpr (InSet)
      segment.num_segments = segments_in_set;
    if constexpr (is_plain) {
      return use(segment, func);
    } else {
      Body body{static_cast<const Func &>(func), Of::source(first)};
      const bool has_run = use(segment, body);
      if constexpr (!is_sequential)
        if (has_run)
          raja::deliver(body.totals, reducers);
      // Otherwise RAJA is about to.
      if (!has_run)
        raja::claim_targets(reducers);
      return has_run;
    }
  }

  Container &container;
  Func &func;
  std::tuple<Reducers &...> reducers;
};

template <class Tag, bool InSet, class Container, class Func, class Pack>
auto over(Container &container, Func &func, Pack &params) {
  const auto reducers = raja::reducers_in(params.param_tup);
  return OverContainer<Tag, InSet, Container, Func,
                       std::remove_const_t<decltype(reducers)>>{container, func,
                                                                reducers};
}

} // namespace apollo::detail::raja
