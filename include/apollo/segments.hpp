// Iteration spaces other than a pair of bounds. Their indices are 64-bit.
#pragma once

#include <apollo/detail/atomic.hpp>
#include <apollo/detail/residency.hpp>
#include <apollo/detail/space.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <utility>
#include <vector>

namespace apollo {
namespace detail {

/// Never changes, so a device keeps its copy for as long as the list lives.
class IndexList : public Counted<IndexList> {
public:
  template <class Index>
  IndexList(const Index *list, std::size_t size)
      : indices(list, list + size),
        on_device(indices.data(), size * sizeof(std::int64_t),
                  Mutability::constant) {}

  Segment segment() const {
    Segment result{0, static_cast<std::int64_t>(indices.size()),
                   SegmentKind::list};
    result.stride = 0;
    result.list = indices.data();
    result.lowest = result.highest = indices.empty() ? 0 : indices.front();
    for (const std::int64_t index : indices) {
      result.lowest = index < result.lowest ? index : result.lowest;
      result.highest = index > result.highest ? index : result.highest;
    }
    return result;
  }

private:
  std::vector<std::int64_t> indices;
  ResidentBytes on_device;
};

class SegmentBase {
public:
  SegmentBase() = default;
  SegmentBase(const SegmentBase &other) noexcept
      : segment(other.segment), list(other.list) {
    if (list != nullptr)
      list->retain();
  }
  SegmentBase &operator=(SegmentBase other) noexcept {
    segment = other.segment;
    std::swap(list, other.list);
    return *this;
  }
  ~SegmentBase() {
    if (list != nullptr)
      list->release();
  }

  /// The number of indices.
  std::size_t size() const {
    return static_cast<std::size_t>(segment.end) -
           static_cast<std::size_t>(segment.begin);
  }

protected:
  Segment segment;
  IndexList *list = nullptr;

  friend const Segment &view_of(const SegmentBase &base) {
    return base.segment;
  }
};

} // namespace detail

/// `begin`, `begin + 1`, ... below `end`.
class RangeSegment : public detail::SegmentBase {
public:
  using Space = detail::Range<std::int64_t>;

  RangeSegment(std::int64_t begin, std::int64_t end) {
    segment.begin = begin;
    segment.end = begin < end ? end : begin;
  }
};

/// `begin`, `begin + stride`, ... short of `end`. The stride may be negative.
class RangeStrideSegment : public detail::SegmentBase {
public:
  using Space = detail::Strided<std::int64_t>;

  RangeStrideSegment(std::int64_t begin, std::int64_t end,
                     std::int64_t stride) {
    if (stride == 0) {
      std::fputs("apollo: error: a RangeStrideSegment has a stride of 0\n",
                 stderr);
      std::abort();
    }
    const bool rises = stride > 0;
    if (rises ? begin >= end : begin <= end)
      return;
    // Unsigned, because the distance need not fit a signed integer.
    const auto bits = [](std::int64_t n) {
      return static_cast<std::uint64_t>(n);
    };
    const std::uint64_t distance =
        rises ? bits(end) - bits(begin) : bits(begin) - bits(end);
    const std::uint64_t steps =
        (distance - 1) / (rises ? bits(stride) : 0 - bits(stride));
    const auto last =
        static_cast<std::int64_t>(bits(begin) + (steps * bits(stride)));
    segment.end = static_cast<std::int64_t>(steps + 1);
    segment.kind = detail::SegmentKind::strided;
    segment.first = begin;
    segment.stride = stride;
    segment.lowest = rises ? begin : last;
    segment.highest = rises ? last : begin;
  }
};

/// The given indices, in order. It keeps a copy, which its own copies share.
class ListSegment : public detail::SegmentBase {
public:
  using Space = detail::Listed<std::int64_t>;

  template <class Index> ListSegment(const Index *indices, std::size_t size) {
    static_assert(std::is_integral_v<Index>, "indices must be integers");
    list = new detail::IndexList(indices, size);
    segment = list->segment();
  }
};

/// Segments that run one after the other, each tuned by itself.
class IndexSet {
public:
  using Space = detail::AnyKind<std::int64_t>;

  void push_back(const detail::SegmentBase &segment) {
    parts.push_back(segment);
  }

  /// Adds each of its segments.
  void push_back(IndexSet other) {
    parts.insert(parts.end(), other.parts.begin(), other.parts.end());
  }

  std::size_t num_segments() const { return parts.size(); }

  /// The number of indices.
  std::size_t size() const {
    std::size_t total = 0;
    for (const detail::SegmentBase &part : parts)
      total += part.size();
    return total;
  }

private:
  friend const std::vector<detail::SegmentBase> &parts_of(const IndexSet &set) {
    return set.parts;
  }

  std::vector<detail::SegmentBase> parts;
};

} // namespace apollo
