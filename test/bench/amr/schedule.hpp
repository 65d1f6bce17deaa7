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

/// What one level exchanges with the rank beyond a side of this rank's slab.
struct Seam {
  Side side;
  /// The cells of this rank that are ghost cells of that one.
  Sources outgoing_cells;
  /// Coarse faces on the seam along which the level ends: by the patch of this
  /// rank that has their fine fluxes, and by the coarse one that needs them.
  std::vector<Overlap> outgoing_faces, incoming_faces;
};

/// One level, as one rank sees it. Each rank has a slab of whole rows.
struct Layout {
  Box domain, slab;
  /// The level's boxes, and their parts in the slab.
  Boxes all, own;
  /// The parts of the coarser level's boxes in the slab, in which `own` nest.
  Boxes coarser;
};

Sources find_sources(const Boxes &regions, const Boxes &level,
                     const Boxes &coarser);

/// For each of `own`, within the slab.
std::vector<Schedule> make_schedules(const Layout &layout, int ghost_width);

/// One for each neighbouring rank.
std::vector<Seam> make_seams(const Layout &layout, int ghost_width);

} // namespace amr
