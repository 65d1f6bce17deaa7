// Which patch exchanges which cells with which. This follows from the boxes
// alone, wherever their data may live.
#pragma once

#include "box.hpp"

namespace amr {

/// Cells or faces that are shared with a patch, known by its place in its level.
struct Overlap {
  int patch;
  Box box;
};

/// Where cells get their values: from their own level if it has them, and
/// otherwise from the next coarser. Prolongations are in coarse indices.
struct Sources {
  std::vector<Overlap> copies, prolongations;
};

/// What a patch exchanges in each step.
struct Schedule {
  Sources ghosts;
  /// The coarse cells under it.
  std::vector<Overlap> covered;
  /// The coarse faces, for each axis, along which its level ends.
  struct {
    std::vector<Overlap> x, y;
  } borders;
};

Sources find_sources(const Boxes &regions, const Boxes &level,
                     const Boxes &coarser);

/// The schedule of each of a level's boxes, which must nest in `coarser`.
std::vector<Schedule> make_schedules(const Boxes &level, const Boxes &coarser,
                                     Box domain, int ghost_width);

} // namespace amr
