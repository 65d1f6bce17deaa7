#include "box.hpp"

#include <utility>

namespace amr {
namespace {

void append_difference(Box box, Box hole, Boxes &rest) {
  hole = hole & box;
  if (hole.empty())
    return rest.push_back(box);
  const Box band = box.slab(Axis::y, hole.lo.y, hole.hi.y);
  for (const Box part : {box.slab(Axis::y, box.lo.y, hole.lo.y),
                         band.slab(Axis::x, box.lo.x, hole.lo.x),
                         band.slab(Axis::x, hole.hi.x, box.hi.x),
                         box.slab(Axis::y, hole.hi.y, box.hi.y)})
    if (!part.empty())
      rest.push_back(part);
}

Boxes chop_along(Axis axis, Box box, int longest) {
  const int first = component(box.lo, axis), length = box.length(axis);
  const int count = (length + longest - 1) / longest;
  Boxes parts;
  for (int k = 0; k < count; ++k)
    parts.push_back(box.slab(axis, first + length * k / count,
                             first + length * (k + 1) / count));
  return parts;
}

} // namespace

Boxes subtract(Box box, const Boxes &holes) {
  Boxes rest{box};
  for (const Box hole : holes) {
    if ((box & hole).empty())
      continue;
    for (const Box part : std::exchange(rest, {}))
      append_difference(part, hole, rest);
  }
  return rest;
}

Boxes chop(Box box, int longest) {
  Boxes parts;
  for (const Box band : chop_along(Axis::y, box, longest))
    for (const Box part : chop_along(Axis::x, band, longest))
      parts.push_back(part);
  return parts;
}

} // namespace amr
