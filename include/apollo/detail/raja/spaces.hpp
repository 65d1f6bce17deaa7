// RAJA's segments, and other containers, as iteration spaces.
#pragma once

#include <RAJA/RAJA.hpp>

#include <apollo/detail/raja/body.hpp>
#include <apollo/detail/space.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace apollo::detail::raja {

// Named as Apollo's own, which is how reports show them.
template <class Index> struct RangeStrideSegment {
  using Space = Strided<Index>;
};
template <class Index> struct ListSegment {
  using Space = Listed<Index>;
};
template <class Index> struct IndexSet {
  using Space = AnyKind<Index>;
};

/// Of the index set that this thread is running.
inline thread_local std::size_t segments_in_set = 1;

/// A container of anything is a range of positions.
template <class Container, class = void> struct SpaceOf {
  static constexpr bool is_segment = false;
  using Indices = std::int64_t;

  template <class Iterator>
  static Segment segment(Iterator /*first*/, std::int64_t count) {
    return {0, count};
  }
  template <class Iterator> static Elements<Iterator> source(Iterator first) {
    return {first};
  }
};

template <class Value> using IndexIn = RAJA::strip_index_type_t<Value>;

template <class Value>
using IfIndex = std::enable_if_t<std::is_integral_v<IndexIn<Value>> &&
                                 sizeof(Value) == sizeof(IndexIn<Value>) &&
                                 sizeof(Value) <= sizeof(std::int64_t)>;

template <class Value> struct OfIndices {
  static constexpr bool is_segment = true;
  using Index = IndexIn<Value>;

  static std::int64_t number(Value value) {
    return static_cast<std::int64_t>(RAJA::stripIndexType(value));
  }
  template <class Iterator> static Numbered<Value> source(Iterator /*first*/) {
    return {};
  }
};

template <class Value, class Difference>
struct SpaceOf<RAJA::TypedRangeSegment<Value, Difference>, IfIndex<Value>>
    : OfIndices<Value> {
  using Indices = IndexIn<Value>;

  template <class Iterator>
  static Segment segment(Iterator first, std::int64_t count) {
    const std::int64_t begin = SpaceOf::number(*first);
    return {begin, begin + count};
  }
};

template <class Value, class Difference>
struct SpaceOf<RAJA::TypedRangeStrideSegment<Value, Difference>, IfIndex<Value>>
    : OfIndices<Value> {
  using Indices = RangeStrideSegment<IndexIn<Value>>;

  template <class Iterator>
  static Segment segment(Iterator first, std::int64_t count) {
    Segment result{0, count, SegmentKind::strided};
    result.first = SpaceOf::number(*first);
    result.stride = first.get_stride();
    const std::int64_t last = result.first + ((count - 1) * result.stride);
    result.lowest = result.stride > 0 ? result.first : last;
    result.highest = result.stride > 0 ? last : result.first;
    return result;
  }
};

template <class Value>
struct SpaceOf<RAJA::TypedListSegment<Value>, IfIndex<Value>>
    : OfIndices<Value> {
  using Indices = ListSegment<IndexIn<Value>>;

  static Segment segment(const Value *first, std::int64_t count) {
    Segment result{0, count, SegmentKind::list};
    result.stride = 0;
    result.list = first;
    result.index_size = sizeof(Value);
    result.index_is_signed = std::is_signed_v<IndexIn<Value>>;
    return result;
  }
};

} // namespace apollo::detail::raja
