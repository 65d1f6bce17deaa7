// An index set whose segments are threaded is one kernel, whose iteration runs
// a whole segment in order.
#pragma once

#include <apollo/detail/raja/containers.hpp>
#include <apollo/detail/raja/launch.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace apollo::detail::raja {

/// A segment of any kind, in a table that a device can be given whole.
template <class Value> struct SegmentRow {
  std::int64_t first;
  std::int64_t stride;
  std::int64_t size;
  /// Of the indices in the segments before it
  std::int64_t earlier;
  Value *list;
};

template <class Segment, template <class> class Kind>
inline constexpr bool is_of_kind =
    std::is_same_v<typename SpaceOf<Segment>::Indices,
                   Kind<IndexIn<typename Segment::value_type>>>;

/// The compiler knows this name.
template <class Func, bool Counts, class Value, class... Segments>
struct InSegment {
  static constexpr bool has_lists = (is_of_kind<Segments, ListSegment> || ...);
  static constexpr bool has_only_lists =
      (is_of_kind<Segments, ListSegment> && ...);
  static constexpr bool has_strides =
      (is_of_kind<Segments, RangeStrideSegment> || ...);

  template <class... Terms>
  [[gnu::always_inline]] void operator()(std::int64_t number, Terms &...terms) {
    const SegmentRow<Value> &row = segments[number];
    const std::int64_t size = row.size;
    const std::int64_t earlier = Counts ? row.earlier : 0;
    if constexpr (has_lists)
      if (Value *list = row.list; has_only_lists || list != nullptr) {
        for (std::int64_t k = 0; k < size; ++k)
          call(earlier + k, list[k], terms...);
        return;
      }
    if constexpr (!has_only_lists) {
      using Index = IndexIn<Value>;
      const auto first = static_cast<Index>(row.first);
      const std::int64_t stride = has_strides ? row.stride : 1;
      for (std::int64_t k = 0; k < size; ++k)
        call(earlier + k, Value(static_cast<Index>(first + (k * stride))),
             terms...);
    }
  }

  template <class... Arguments>
  [[gnu::always_inline]] void call([[maybe_unused]] std::int64_t count,
                                   Arguments &&...arguments) {
    // RAJA counts in an `int`, and through a constant body.
    if constexpr (Counts)
      static_cast<const Func &>(body)(static_cast<int>(count),
                                      std::forward<Arguments>(arguments)...);
    else
      body(std::forward<Arguments>(arguments)...);
  }

  Func body;
  const SegmentRow<Value> *segments;
};

template <class... Segments>
auto rows_of(const RAJA::TypedIndexSet<Segments...> &set) {
  using Value = typename RAJA::TypedIndexSet<Segments...>::value_type;
  std::vector<SegmentRow<Value>> rows(set.getNumSegments());
  for (std::size_t number = 0; number < rows.size(); ++number)
    set.segmentCall(number, [&](const auto &own) {
      const Segment segment = SpaceOf<std::decay_t<decltype(own)>>::segment(
          own.begin(), own.end() - own.begin());
      rows[number] = {segment.kind == SegmentKind::range ? segment.begin
                                                         : segment.first,
                      segment.stride, segment.end - segment.begin,
                      set.getStartingIcount(static_cast<int>(number)),
                      static_cast<Value *>(const_cast<void *>(segment.list))};
    });
  return rows;
}

template <class Tag, bool Counts, class Func, class Pack, class... Segments>
struct OverSegments {
  using Set = RAJA::TypedIndexSet<Segments...>;
  using Numbers = RAJA::TypedRangeSegment<std::int64_t>;
  using Each = InSegment<Func, Counts, typename Set::value_type, Segments...>;
  using Inner = decltype(raja::over<Tag, false>(std::declval<Numbers &>(),
                                                std::declval<Each &>(),
                                                std::declval<Pack &>()));
  using Indices = typename Inner::Indices;
  using Body = typename Inner::Body;

  template <class Use> bool with_body(Use use) const {
    const auto rows = raja::rows_of(set);
    Numbers numbers(0, static_cast<std::int64_t>(rows.size()));
    Each each{func, rows.data()};
    return raja::over<Tag, false>(numbers, each, params).with_body(use);
  }

  const Set &set;
  const Func &func;
  Pack &params;
};

/// Returns false, having done nothing, if RAJA is to run the loop.
template <bool Counts, class... Any> bool run_threaded_set(Any &.../*other*/) {
  return false;
}

template <bool Counts, class Outer, class Inner, class... Segments, class Func,
          class Pack>
bool run_threaded_set(
    const RAJA::resources::Host & /*host*/,
    const RAJA::ExecPolicy<Outer, Inner> & /*policy*/,
    [[maybe_unused]] const RAJA::TypedIndexSet<Segments...> &set,
    [[maybe_unused]] const Func &func, [[maybe_unused]] const Pack &pack) {
  if constexpr (runs_on<Tag<Outer>, Team::own> &&
                (std::is_same_v<Tag<Inner>, raja_sequential> ||
                 runs_on<Tag<Inner>, Team::own>) &&
                (SpaceOf<Segments>::is_segment && ...) &&
                are_known_params<Pack> && is_known_body<Func>) {
    Pack params = pack;
    using Source = OverSegments<Tag<Outer>, Counts, Func, Pack, Segments...>;
    const Source source{set, func, params};
    const WithThreadVariables<Source, PartKind::reducer> own{source};
    return raja::run_plan<Tag<Outer>>(own);
  } else {
    return false;
  }
}

/// The plugin has RAJA's entry points call these in place of RAJA's own.
namespace redirected::wrap {

template <class Resource, class... Rest>
[[gnu::always_inline]] inline RAJA::resources::EventProxy<Resource>
forall(Resource resource, Rest &&...rest) {
  if (raja::run_threaded_set<false>(std::as_const(resource),
                                    std::as_const(rest)...))
    return {resource};
  return RAJA::wrap::forall(resource, std::forward<Rest>(rest)...);
}

template <class Resource, class... Rest>
[[gnu::always_inline]] inline RAJA::resources::EventProxy<Resource>
forall_Icount( // NOLINT(readability-identifier-naming): RAJA's name
    Resource resource, Rest &&...rest) {
  if (raja::run_threaded_set<true>(std::as_const(resource),
                                   std::as_const(rest)...))
    return {resource};
  return RAJA::wrap::forall_Icount(resource, std::forward<Rest>(rest)...);
}

} // namespace redirected::wrap
} // namespace apollo::detail::raja
