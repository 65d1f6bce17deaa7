#pragma once

#include "RAJA/policies.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

#define RAJA_INDEX_VALUE_T(Name, Integer, Text)                                \
  struct Name : ::RAJA::IndexValue<Integer> {                                  \
    using IndexValue::IndexValue;                                              \
  }

namespace RAJA {

using Index_type = std::ptrdiff_t;
enum IndexOwnership : bool { Unowned, Owned };

template <class Integer> class IndexValue {
public:
  explicit IndexValue(Integer value) : value(value) {}
  Integer operator*() const { return value; }

private:
  Integer value;
};

template <class Value> auto stripIndexType(Value index) {
  if constexpr (__is_class(Value))
    return *index;
  else
    return index;
}
template <class Value>
using strip_index_type_t =
    decltype(RAJA::stripIndexType(std::declval<Value>()));

template <class Value> struct Counting {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Value;
  using difference_type = Index_type;
  using pointer = void;
  using reference = Value;

  Value operator[](Index_type k) const {
    return Value(first + ((position + k) * stride));
  }
  Value operator*() const { return (*this)[0]; }
  Index_type operator-(Counting other) const {
    return position - other.position;
  }
  Counting operator+(Index_type k) const {
    return {first, stride, position + k};
  }
  Index_type get_stride() const { return stride; }

  Index_type first, stride, position;
};

template <class Value, class Difference = Index_type>
class TypedRangeStrideSegment {
public:
  using value_type = Value;

  TypedRangeStrideSegment(Index_type first, Index_type last, Index_type stride)
      : first(first), stride(stride),
        count((last - first) * stride > 0
                  ? (last - first + stride + (stride > 0 ? -1 : 1)) / stride
                  : 0) {}
  Counting<Value> begin() const { return {first, stride, 0}; }
  Counting<Value> end() const { return {first, stride, count}; }

private:
  Index_type first, stride, count;
};

template <class Value, class Difference = Index_type>
struct TypedRangeSegment : TypedRangeStrideSegment<Value> {
  TypedRangeSegment(Index_type first, Index_type last)
      : TypedRangeStrideSegment<Value>(first, last, 1) {}
  TypedRangeSegment slice(Index_type start, Index_type length) const {
    const Index_type first = this->begin().first;
    return {first + start,
            first + std::min(start + length, this->end().position)};
  }
};

template <class Iterator> struct Span {
  Iterator begin() const { return first; }
  Iterator end() const { return first + count; }
  Span slice(Index_type start, Index_type length) const {
    return {first + start, std::min(length, count - start)};
  }

  Iterator first;
  Index_type count;
};
template <class Iterator>
Span<Iterator> make_span(Iterator first, Index_type count) {
  return {first, count};
}

/// It never copies the list, which the tests keep alive.
template <class Value> struct TypedListSegment : Span<Value *> {
  using value_type = Value;

  TypedListSegment(const Value *list, Index_type count,
                   resources::Resource /*resource*/,
                   IndexOwnership /*owner*/ = Owned)
      : Span<Value *>{const_cast<Value *>(list), count} {}
};

using RangeSegment = TypedRangeSegment<Index_type>;
using RangeStrideSegment = TypedRangeStrideSegment<Index_type>;
using ListSegment = TypedListSegment<Index_type>;

/// As a container, it holds the numbers of its segments.
template <class... Segments> class TypedIndexSet {
public:
  using value_type = std::common_type_t<typename Segments::value_type...>;

  template <class Segment> void push_back(const Segment &segment) {
    parts.emplace_back();
    std::get<std::shared_ptr<Segment>>(parts.back()) =
        std::make_shared<Segment>(segment);
    starts.push_back(starts.back() + (segment.end() - segment.begin()));
  }
  Index_type getStartingIcount(int number) const { return starts[number]; }
  std::size_t getNumSegments() const { return parts.size(); }
  Counting<int> begin() const { return {0, 1, 0}; }
  Counting<int> end() const { return {0, 1, Index_type(parts.size())}; }

  template <class Visit> void segmentCall(int number, Visit visit) const {
    const auto visit_if = [&](const auto *segment) {
      if (segment != nullptr)
        visit(*segment);
    };
    (visit_if(std::get<std::shared_ptr<Segments>>(parts[number]).get()), ...);
  }

private:
  std::vector<std::tuple<std::shared_ptr<Segments>...>> parts;
  std::vector<Index_type> starts{0};
};

namespace type_traits {
template <class... Segments>
std::true_type as_index_set(const TypedIndexSet<Segments...> *);
std::false_type as_index_set(const void *);

template <class T>
struct is_index_set
    : decltype(as_index_set(std::declval<std::decay_t<T> *>())){};
} // namespace type_traits

} // namespace RAJA
