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

/// Any space, and the only kind that the runtime knows.
struct Segment {
  using Position = std::int64_t;

  std::int64_t begin = 0;
  std::int64_t end = 0;
  SegmentKind kind = SegmentKind::range;
  std::int64_t first = 0;
  std::int64_t stride = 1;
  const std::int64_t *list = nullptr;
  std::int64_t lowest = 0; ///< Of the indices. Not set for a range.
  std::int64_t highest = 0;
  std::size_t num_segments = 1; ///< In the index set that it is part of.

  static Segment from(const Segment &segment) { return segment; }
  const Segment &erased() const { return *this; }
};

} // namespace APOLLO_INTERFACE

template <class Index> struct Range {
  using Position = Index;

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

struct Strided : Segment {
  std::int64_t operator[](Position position) const {
    return first + (position * stride);
  }
  static Strided from(const Segment &segment) { return {segment}; }
};

struct Listed : Segment {
  std::int64_t operator[](Position position) const { return list[position]; }
  static Listed from(const Segment &segment) { return {segment}; }
};

/// For device code, which has one loop for all kinds.
inline std::int64_t index_at(std::int64_t position, std::int64_t first,
                             std::int64_t stride, std::uintptr_t list) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return list != 0 ? reinterpret_cast<const std::int64_t *>(list)[position]
                   : first + (position * stride);
}

/// Runs `Loop::run` on the segment's own kind of space.
template <class Loop, class Space, class Body>
[[gnu::always_inline]] inline void run_over(Space space, Body &body) {
  if constexpr (!std::is_same_v<Space, Segment>)
    Loop::run(space, body);
  else if (space.kind == SegmentKind::range)
    Loop::run(Range<std::int64_t>::from(space), body);
  else if (space.kind == SegmentKind::strided)
    Loop::run(Strided::from(space), body);
  else
    Loop::run(Listed::from(space), body);
}

/// `Indices` is the integer type of a pair of bounds, or a segment class.
template <class Indices, class = void> struct SpaceTraits {
  using Index = Indices;
  using Space = Range<Indices>;
};

template <class Indices>
struct SpaceTraits<Indices, std::enable_if_t<std::is_class_v<Indices>>> {
  using Index = std::int64_t;
  using Space = typename Indices::Space;
};

/// One kernel. A body used with two policies or index types is two kernels.
template <class PolicyType, class Indices, class BodyType>
struct Loop : SpaceTraits<Indices> {
  using Policy = PolicyType;
  using Body = BodyType;
};

} // namespace apollo::detail
