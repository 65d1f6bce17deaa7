// One reducer's terms from up to 256 iterations, and their total. tiles.hpp
// gives the order.
#pragma once

#include <apollo/detail/image.hpp>
#include <apollo/detail/reduction.hpp>
#include <apollo/detail/space.hpp>

#include <cstddef>
#include <type_traits>

namespace apollo::detail {

/// The lanes are written out, so the width of vectors changes no bit.
template <class Op>
[[gnu::always_inline]] inline typename Op::Value
total_in_lanes(const typename Op::Value *terms, std::size_t count) {
  constexpr std::size_t width = 16;
  typename Op::Value total = Op::identity();
  std::size_t k = 0;
  if (count >= width) {
    typename Op::Value lanes[width];
    for (std::size_t lane = 0; lane < width; ++lane)
      lanes[lane] = terms[lane];
    for (k = width; k + width <= count; k += width)
      for (std::size_t lane = 0; lane < width; ++lane)
        Op::combine(lanes[lane], terms[k + lane]);
    for (std::size_t lane = 0; lane < 4; ++lane) {
      Op::combine(lanes[lane], lanes[lane + 8]);
      Op::combine(lanes[lane + 4], lanes[lane + 12]);
      Op::combine(lanes[lane], lanes[lane + 4]);
      Op::combine(total, lanes[lane]);
    }
  }
  for (; k < count; ++k)
    Op::combine(total, terms[k]);
  return total;
}

inline namespace APOLLO_INTERFACE {

/// The runtime has the usual ones, and uses AVX2 if the CPU has it.
template <class Op>
APOLLO_EXPORT typename Op::Value
usual_total_of_tile(const typename Op::Value *terms,
                    std::size_t count) noexcept;

} // namespace APOLLO_INTERFACE

template <class Op, class T = typename Op::Value>
inline constexpr bool is_usual_reduction =
    (std::is_same_v<T, float> || std::is_same_v<T, double>) &&
    (std::is_same_v<Op, Sum<T>> || std::is_same_v<Op, Extreme<T, true>> ||
     std::is_same_v<Op, Extreme<T, false>> ||
     std::is_same_v<Op, ExtremeOrNaN<T, true>> ||
     std::is_same_v<Op, ExtremeOrNaN<T, false>>);

template <class Op>
typename Op::Value total_of_tile(const typename Op::Value *terms,
                                 std::size_t count) {
  if constexpr (is_usual_reduction<Op>)
    return usual_total_of_tile<Op>(terms, count);
  else
    return total_in_lanes<Op>(terms, count);
}

/// Room that no constructor fills.
template <class T, std::size_t Count> union Uninitialised {
  Uninitialised() {} // NOLINT(modernize-use-equals-default): that is deleted
  T at[Count];
};

template <class Op> class Tile {
public:
  using Value = typename Op::Value;

  /// A held reducer may have another type for its total, with the same bytes.
  [[gnu::always_inline]] void take(std::size_t k, const Value *running) {
    __builtin_memcpy(&terms.at[k], running, sizeof(Value));
  }
  Value term(std::size_t k) const { return terms.at[k]; }
  Value total(std::size_t count) { return total_of_tile<Op>(terms.at, count); }

private:
  Uninitialised<Value, tile_size> terms;
};

/// Of equal values the earlier wins, as in a serial loop.
template <class T, class Index, bool IsMin>
struct FirstExtremeAt : ExtremeAt<T, Index, IsMin> {
  static void combine(Located<T, Index> &best, Located<T, Index> later) {
    if (Extreme<T, IsMin>::beats(later.value, best.value))
      best = later;
  }
};

/// Values and locations lie apart, so that vectors can find the best value.
template <class T, class Index, bool IsMin>
class Tile<FirstExtremeAt<T, Index, IsMin>> {
public:
  using Value = Located<T, Index>;

  [[gnu::always_inline]] void take(std::size_t k, const Value *running) {
    values.at[k] = load_at<T>(running, __builtin_offsetof(Value, value));
    locations.at[k] =
        load_at<Index>(running, __builtin_offsetof(Value, location));
  }
  Value term(std::size_t k) const { return {values.at[k], locations.at[k]}; }

  /// The identity if an earlier tile was as good, as this one then cannot win.
  Value total(std::size_t count) {
    const T best = total_of_tile<Best>(values.at, count);
    if (!Best::beats(best, best_so_far))
      return FirstExtremeAt<T, Index, IsMin>::identity();
    best_so_far = best;
    std::size_t k = 0;
    while (k + 1 < count && !(values.at[k] <= best && values.at[k] >= best))
      ++k;
    return term(k);
  }

private:
  using Best = Extreme<T, IsMin>;

  Uninitialised<T, tile_size> values;
  Uninitialised<Index, tile_size> locations;
  T best_so_far = Best::identity();
};

} // namespace apollo::detail
