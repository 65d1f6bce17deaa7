// RAJA gives each thread its own bins, and adds them up in the order in which
// the threads end. Here each block of iterations has its own instead.
#pragma once

#include <apollo/detail/partial_arrays.hpp>
#include <apollo/detail/raja/body.hpp>
#include <apollo/detail/raja/parts.hpp>
#include <apollo/detail/routes.hpp>
#include <apollo/detail/space.hpp>

#include <cstdint>

namespace apollo::detail::raja {

template <class ThePart> struct BinOperation {
  using Value = typename Reduces<typename ThePart::Type>::Value;
  using Op = typename Reduces<typename ThePart::Type>::Op;

  static Value identity() { return Op::identity(); }
  static void combine(Value &total, Value term) { Op()(total, term); }
};

template <class ThePart> struct BlocksBins : Patch {
  using Partials = PartialArrays<BinOperation<ThePart>>;

  explicit BlocksBins(const Partials &partials) : bins(partials.by_block()) {}

  template <class Copy>
  void begin(Copy &copy, Local & /*none*/, std::int64_t position) const {
    copy.with(ThePart::member, bins.of(position));
  }

  PartialsByBlock<typename Partials::Number> bins;
};

/// The indices of a space, by their positions from zero.
template <class Space> struct IndicesIn {
  using Index = typename Space::Index;

  static IndicesIn of(const Segment &segment) {
    const bool is_range = segment.kind == SegmentKind::range;
    return {is_range ? segment.begin : segment.first,
            is_range ? 1 : segment.stride,
            static_cast<const Index *>(segment.list)};
  }

  Index operator[](std::int64_t position) const {
    if constexpr (std::is_same_v<Space, Range<Index>>)
      return static_cast<Index>(first + position);
    else
      return list != nullptr ? list[position]
                             : static_cast<Index>(first + (position * stride));
  }

  std::int64_t first;
  std::int64_t stride;
  const Index *list;
};

template <class Source>
using ByPosition =
    Adapted<typename Source::Body,
            IndicesIn<typename SpaceTraits<typename Source::Indices>::Space>>;

template <class Source,
          class Bins = PartsOf<PartKind::bins, ByPosition<Source>>>
struct InBins;
template <class Source, class... Bins>
struct InBins<Source, camp::list<Bins...>> {
  using Inner = ByPosition<Source>;
  using Indices = std::int64_t;
  using Body =
      InBlocks<Patched<Inner, std::int64_t, PartsOf<PartKind::total, Inner>,
                       BlocksBins<Bins>...>>;

  template <class Use> bool with_body(Use use) const {
    return source.with_body([&](const Segment &segment, auto &body) {
      if (segment.begin >= segment.end)
        return true;
      Inner inner{body, decltype(inner.source)::of(segment), {}};
      const std::uint64_t trips = trip_count(segment.begin, segment.end);
      // However many bins there are, threads need several blocks.
      constexpr std::uint64_t fewest_blocks = 16;
      const std::uint64_t most =
          trips / (fewest_blocks * LoopBlocks::trips_for_each_number);
      const std::uint64_t bins = (raja::part_in<Bins>(inner).num_bins() + ...);
      const auto blocks = LoopBlocks::of(trips, bins < most ? bins : most);
      return InBins::run(use, inner, static_cast<std::int64_t>(trips), blocks,
                         {raja::part_in<Bins>(inner).num_bins(), blocks}...);
    });
  }

  template <class Use>
  static bool run(Use use, Inner &inner, std::int64_t trips, LoopBlocks blocks,
                  const typename BlocksBins<Bins>::Partials &...partials) {
    Body body{decltype(body.body)(inner, partials...), trips,
              std::int64_t{1} << blocks.shift};
    if (!use(Segment{0, trips}, body))
      return false;
    (InBins::deliver(partials, raja::part_in<Bins>(inner)), ...);
    return true;
  }

  template <class Partials, class Reducer>
  static void deliver(const Partials &partials, Reducer &reducer) {
    partials.deliver(
        [&](std::uint64_t bin, auto total) { reducer.combine(bin, total); });
  }

  const Source &source;
};

template <class Source, bool = has_parts<PartKind::bins, typename Source::Body>>
struct WithAnyBins {
  using Type = const Source &;
};
template <class Source> struct WithAnyBins<Source, true> {
  using Type = InBins<Source>;
};

} // namespace apollo::detail::raja
