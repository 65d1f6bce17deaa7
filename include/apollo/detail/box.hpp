// Loops over a box of two or three dimensions.
//
// To the analysis, a device and the tuner, a box is one range of cells. Host
// loops walk it row by row, so that they divide once and can use vector lanes.
#pragma once

#include <apollo/detail/context.hpp>
#include <apollo/detail/partial_arrays.hpp>
#include <apollo/detail/space.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail {

/// The first dimension varies fastest. In two, `z` is not used.
template <class Index> struct Box {
  std::int64_t width;
  std::int64_t height;
  Index x;
  Index y;
  Index z;
};

template <class Index, class Count> Index offset_by(Index first, Count offset) {
  return static_cast<Index>(first + static_cast<std::int64_t>(offset));
}

/// A body of `Rank` indices as a body of the cell's number. `Held` may be a
/// reference. The compiler knows this name.
template <class Held, class Index, int Rank> struct Boxed {
  [[gnu::always_inline]] void operator()(std::int64_t cell) {
    // A GPU divides in software, where signs cost instructions and registers.
    using Count =
        std::conditional_t<in_device_code(), std::uint64_t, std::int64_t>;
    const auto number = static_cast<Count>(cell);
    const auto width = static_cast<Count>(box.width);
    const Count row = number / width;
    const Index x = detail::offset_by(box.x, number % width);
    if constexpr (Rank == 2) {
      at(x, detail::offset_by(box.y, row), box.z);
    } else {
      const auto height = static_cast<Count>(box.height);
      at(x, detail::offset_by(box.y, row % height),
         detail::offset_by(box.z, row / height));
    }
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

/// Does nothing around an iteration.
struct NoWrapper {
  template <class Iterate>
  [[gnu::always_inline]] void operator()(Iterate iterate) const {
    iterate();
  }
};

/// Runs the innermost loop, `Row::run`, over all of the space.
template <class Row, class Space, class Body, class Around = NoWrapper>
[[gnu::always_inline]] inline void walk(Space space, Body &body,
                                        Around around = {}) {
  Row::run(space, body, around);
}

/// With nothing to do around them, the positions inside a block are passed
/// over.
template <class Row, class Body>
[[gnu::always_inline]] inline void walk(Range<std::int64_t> positions,
                                        InBlocks<Body> &blocks) {
  const std::int64_t size = blocks.size;
  NoWrapper around;
  Row::run(BlockStarts{(positions.begin + size - 1) / size,
                       (positions.end + size - 1) / size, size},
           blocks, around);
}

/// Takes rows of equal length together, so that the optimiser prepares their
/// loop once.
template <class Row, class Held, class Index, int Rank,
          class Around = NoWrapper>
[[gnu::always_inline]] inline void walk(Range<std::int64_t> cells,
                                        Boxed<Held, Index, Rank> &boxed,
                                        Around around = {}) {
  const Box<Index> box = boxed.box;
  std::int64_t column = 0;
  std::int64_t row = 0;
  std::int64_t plane = 0;
  if (cells.begin != 0) {
    column = cells.begin % box.width;
    row = cells.begin / box.width;
    plane = Rank == 2 ? 0 : row / box.height;
    row -= plane * box.height;
  }
  for (std::int64_t left = cells.end - cells.begin; left > 0; column = 0) {
    const std::int64_t count =
        left < box.width - column ? left : box.width - column;
    std::int64_t rows = count == box.width ? box.height - row : 1;
    if (left < rows * count)
      rows = left / count;

    const Range<Index> xs{detail::offset_by(box.x, column),
                          detail::offset_by(box.x, column + count)};
    const Index y_end = detail::offset_by(box.y, row + rows);
    const Index z = detail::offset_by(box.z, plane);
    for (Index y = detail::offset_by(box.y, row); y < y_end; ++y)
      Row::run(xs, boxed, around, y, z);
    left -= rows * count;
    row += rows;
    if (Rank == 3 && row == box.height) {
      row = 0;
      ++plane;
    }
  }
}

} // namespace apollo::detail
