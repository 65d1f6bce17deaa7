// Rectangles in the index space of one level. The next level is twice as fine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace amr {

struct Index {
  int x, y;
};

constexpr Index operator+(Index a, Index b) { return {a.x + b.x, a.y + b.y}; }
constexpr Index operator-(Index a, Index b) { return {a.x - b.x, a.y - b.y}; }
constexpr Index operator*(int k, Index a) { return {k * a.x, k * a.y}; }

constexpr Index east{1, 0}, north{0, 1};

enum class Axis : std::uint8_t { x, y };

constexpr Index along(Axis axis) { return axis == Axis::x ? east : north; }
constexpr Index across(Axis axis) { return axis == Axis::x ? north : east; }

template <class Point> auto &component(Point &point, Axis axis) {
  return axis == Axis::x ? point.x : point.y;
}

/// One of the four sides of a box.
struct Side {
  Axis axis;
  bool is_upper;
};

/// The sides in x come first, which is how corner ghost cells get their values.
constexpr Side all_sides[] = {
    {Axis::x, false}, {Axis::x, true}, {Axis::y, false}, {Axis::y, true}};

/// The cells from `lo` up to, but not including, `hi`. A face has the index of
/// the cell above it.
struct Box {
  Index lo, hi;

  int width() const { return hi.x - lo.x; }
  int height() const { return hi.y - lo.y; }
  int length(Axis axis) const { return axis == Axis::x ? width() : height(); }
  bool empty() const { return width() <= 0 || height() <= 0; }
  int size() const { return empty() ? 0 : width() * height(); }

  /// The nth cell, row by row.
  Index cell(int n) const { return lo + Index{n % width(), n / width()}; }
  /// The inverse of cell().
  int offset(Index at) const { return (at.y - lo.y) * width() + (at.x - lo.x); }

  Box grown(int by) const { return {lo - Index{by, by}, hi + Index{by, by}}; }
  Box faces(Axis axis) const { return {lo, hi + along(axis)}; }
  Box refined(int ratio = 2) const { return {ratio * lo, ratio * hi}; }

  /// The coarser cells that cover this box, which must lie in the domain.
  Box coarsened(int ratio = 2) const {
    return {{lo.x / ratio, lo.y / ratio},
            {(hi.x + ratio - 1) / ratio, (hi.y + ratio - 1) / ratio}};
  }

  /// The index of the faces on a side.
  int edge(Side side) const {
    return component(side.is_upper ? hi : lo, side.axis);
  }

  /// The part with `begin <= index < end` along an axis, or its extension.
  Box slab(Axis axis, int begin, int end) const {
    Box result = *this;
    component(result.lo, axis) = begin;
    component(result.hi, axis) = end;
    return result;
  }

  /// The layers of cells just outside a side.
  Box beyond(Side side, int layers) const {
    const int first = side.is_upper ? edge(side) : edge(side) - layers;
    return slab(side.axis, first, first + layers);
  }

  Box faces_on(Side side) const {
    return slab(side.axis, edge(side), edge(side) + 1);
  }
};

inline Box operator&(Box a, Box b) {
  return {{std::max(a.lo.x, b.lo.x), std::max(a.lo.y, b.lo.y)},
          {std::min(a.hi.x, b.hi.x), std::min(a.hi.y, b.hi.y)}};
}

using Boxes = std::vector<Box>;

/// Disjoint boxes that hold the cells of `box` that are in none of `holes`.
Boxes subtract(Box box, const Boxes &holes);

/// Cuts `box` into nearly equal parts, with sides of at most `longest`.
Boxes chop(Box box, int longest);

} // namespace amr
