// Loops over a box of two or three dimensions.
//
// To the analysis, a device and the tuner, a box is one range of cells. Host
// loops walk it row by row, so that they divide once and can use vector lanes.
#pragma once

#include <apollo/detail/space.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail {

/// The first dimension varies fastest. In two, `height` and `z` are not used.
template <class Index> struct Box {
  std::int64_t width;
  std::int64_t height;
  Index x;
  Index y;
  Index z;
};

template <class Index> Index offset_by(Index first, std::int64_t offset) {
  return static_cast<Index>(first + offset);
}

/// A body of `Rank` indices as a body of the cell's number. `Held` may be a
/// reference. The compiler knows this name.
template <class Held, class Index, int Rank> struct Boxed {
  [[gnu::always_inline]] void operator()(std::int64_t cell) {
    const std::int64_t row = cell / box.width;
    const Index x = detail::offset_by(box.x, cell % box.width);
    if constexpr (Rank == 2)
      at(x, detail::offset_by(box.y, row), box.z);
    else
      at(x, detail::offset_by(box.y, row % box.height),
         detail::offset_by(box.z, row / box.height));
  }

  [[gnu::always_inline]] void at(Index x, Index y, [[maybe_unused]] Index z) {
    if constexpr (Rank == 2) {
#ifdef __clang__
      [[clang::always_inline]]
#endif
      static_cast<void>(body(x, y));
    } else {
#ifdef __clang__
      [[clang::always_inline]]
#endif
      static_cast<void>(body(x, y, z));
    }
  }

  Held body;
  Box<Index> box;
};

template <class Body> inline constexpr bool is_boxed = false;
template <class Held, class Index, int Rank>
inline constexpr bool is_boxed<Boxed<Held, Index, Rank>> = true;

/// Runs the innermost loop, `Row::run`, over all of the space.
template <class Row, class Space, class Body>
[[gnu::always_inline]] inline void walk(Space space, Body &body) {
  Row::run(space, body);
}

template <class Row, class Held, class Index, int Rank>
[[gnu::always_inline]] inline void walk(Range<std::int64_t> cells,
                                        Boxed<Held, Index, Rank> &boxed) {
  const Box<Index> box = boxed.box;
  const std::int64_t first_row = cells.begin == 0 ? 0 : cells.begin / box.width;
  std::int64_t column = cells.begin - (first_row * box.width);
  std::int64_t row = Rank == 2 ? first_row : first_row % box.height;
  std::int64_t plane = Rank == 2 ? 0 : first_row / box.height;
  for (std::int64_t left = cells.end - cells.begin; left > 0; column = 0) {
    const std::int64_t count =
        left < box.width - column ? left : box.width - column;
    const Index y = detail::offset_by(box.y, row);
    const Index z = detail::offset_by(box.z, plane);
    auto in_row = [&](Index x)
                      __attribute__((always_inline)) { boxed.at(x, y, z); };
    Row::run(Range<Index>{detail::offset_by(box.x, column),
                          detail::offset_by(box.x, column + count)},
             in_row);
    left -= count;
    if (++row == box.height && Rank == 3) {
      row = 0;
      ++plane;
    }
  }
}

} // namespace apollo::detail
