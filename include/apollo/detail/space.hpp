// Iteration spaces as loops see them: positions `[begin, end)`, each of which
// stands for one index.
#pragma once

#include <apollo/detail/interface.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

enum class SegmentKind : std::uint8_t { range, strided, list };
inline constexpr std::size_t segment_kind_count = 3;

/// Where a piece of a loop leaves its floating-point totals, instead of giving
/// them to the reducers.
struct Subtotals {
  void *next = nullptr;
  /// Of each: one, or a power of two of tiles.
  std::uint64_t iterations = 0;
};
inline constexpr std::size_t tile_size = 256;

/// Any space, and the only kind that the runtime knows.
struct Segment {
  using Position = std::int64_t;

  std::int64_t begin = 0;
  std::int64_t end = 0;
  SegmentKind kind = SegmentKind::range;
  std::int64_t first = 0;
  std::int64_t stride = 1;
  const void *list = nullptr;
  std::uint8_t index_size = sizeof(std::int64_t); ///< In the list.
  bool index_is_signed = true;
  /// Of the indices. Not set for a range, nor for a list that may change.
  std::int64_t lowest = 0;
  std::int64_t highest = -1;
  std::size_t num_segments = 1; ///< In the index set that it is part of.
  Subtotals subtotals{};

  const Segment &erased() const { return *this; }
};

} // namespace APOLLO_INTERFACE

template <class Integer> struct Range {
  using Index = Integer;
  using Position = Integer;

  Index begin;
  Index end;
  static constexpr SegmentKind kind = SegmentKind::range;

  Index operator[](Index position) const { return position; }

  static Range from(const Segment &segment) {
    return {static_cast<Index>(segment.begin), static_cast<Index>(segment.end)};
  }
  Segment erased() const {
    return {static_cast<std::int64_t>(begin), static_cast<std::int64_t>(end)};
  }
};

/// In C++14 a class with a base is no aggregate.
template <class Space> Space seen_as(const Segment &segment) {
  Space space;
  static_cast<Segment &>(space) = segment;
  return space;
}

template <class Integer> struct Strided : Segment {
  using Index = Integer;

  Index operator[](Position position) const {
    return static_cast<Index>(first + (position * stride));
  }
  static Strided from(const Segment &segment) {
    return seen_as<Strided>(segment);
  }
};

template <class Integer> struct Listed : Segment {
  using Index = Integer;

  Index operator[](Position position) const {
    return static_cast<const Index *>(list)[position];
  }
  static Listed from(const Segment &segment) {
    return seen_as<Listed>(segment);
  }
};

/// A part of an index set, whose kind only a launch knows.
template <class Integer> struct AnyKind : Segment {
  using Index = Integer;

  static AnyKind from(const Segment &segment) {
    return seen_as<AnyKind>(segment);
  }
};

template <class Space> inline constexpr bool is_of_any_kind = false;
template <class Index>
inline constexpr bool is_of_any_kind<AnyKind<Index>> = true;

/// For device code, which has one loop for all kinds.
template <class Index>
Index index_at(std::int64_t position, std::int64_t first, std::int64_t stride,
               std::uintptr_t list) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return list != 0 ? reinterpret_cast<const Index *>(list)[position]
                   : static_cast<Index>(first + (position * stride));
}

/// Runs `Loop::run` on the segment's own kind of space.
template <class Loop, class Space, class Body>
[[gnu::always_inline]] inline void run_over(Space space, Body &body,
                                            Subtotals to = {}) {
  using Index = typename Space::Index;
  if constexpr (!is_of_any_kind<Space>)
    Loop::run(space, body, to);
  else if (space.kind == SegmentKind::range)
    Loop::run(Range<Index>::from(space), body, to);
  else if (space.kind == SegmentKind::strided)
    Loop::run(Strided<Index>::from(space), body, to);
  else
    Loop::run(Listed<Index>::from(space), body, to);
}

/// `Indices` is the integer type of a pair of bounds, or a segment class.
template <class Indices, class = void> struct SpaceTraits {
  using Index = Indices;
  using Space = Range<Indices>;
};

template <class Indices>
struct SpaceTraits<Indices, std::enable_if_t<std::is_class_v<Indices>>> {
  using Space = typename Indices::Space;
  using Index = typename Space::Index;
};

/// One kernel. A body used with two policies or index types is two kernels.
template <class PolicyType, class Indices, class BodyType>
struct Loop : SpaceTraits<Indices> {
  using Policy = PolicyType;
  using Body = BodyType;
};

} // namespace apollo::detail
