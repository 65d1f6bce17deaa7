// One rank's part of the hierarchy of patches, which owns all the fields.
#pragma once

#include "deck.hpp"
#include "field.hpp"
#include "kernels/hydro.hpp"
#include "rim.hpp"
#include "schedule.hpp"

#include <memory>
#include <utility>

namespace amr {

struct Patch {
  Patch(int id, Box box, Schedule schedule)
      : id(id), box(box), schedule(std::move(schedule)),
        state(box.grown(ghost_width)), primitive(box.grown(ghost_width)),
        slope_x(box.grown(1)), slope_y(box.grown(1)), in_shock(box.grown(1)),
        tags(box), flux{Field<ConservedView>(box.faces(Axis::x)),
                        Field<ConservedView>(box.faces(Axis::y))} {}

  /// Tells Apollo whose kernels follow.
  void announce() const { apollo::set_feature("patch_id", id); }

  /// Its place in the hierarchy, counted from the coarsest level.
  int id;
  Box box;
  Schedule schedule;
  Field<ConservedView> state;
  Field<PrimitiveView> primitive, slope_x, slope_y;
  Field<FlagView> in_shock, tags;
  struct {
    Field<ConservedView> x, y;
  } flux;
};

using Patches = std::vector<Patch>;

struct Level {
  /// This rank has the slab, which covers the same ground on every level.
  Box domain, slab;
  double cell_width;
  /// Of all ranks, uncut. Disjoint, and inside the coarser level by at least
  /// one of its cells. There are none where nothing needs refining.
  Boxes all_boxes = {};
  /// Their parts in the slab.
  Patches patches = {};
  std::vector<Seam> seams = {};
  /// Null if there is one rank.
  std::unique_ptr<Rim> rim = nullptr;

  Boxes boxes() const {
    Boxes result;
    for (const Patch &patch : patches)
      result.push_back(patch.box);
    return result;
  }
};

struct Mesh {
  Problem problem;
  Ranks &ranks;
  /// The coarsest comes first, and covers the domain.
  std::vector<Level> levels;
  double time = 0;

  int depth() const { return static_cast<int>(levels.size()); }

  /// The cells of a patch on level `l` that no finer patch covers.
  Boxes uncovered(int l, Box box) const {
    Boxes finer = l + 1 < depth() ? levels[l + 1].boxes() : Boxes();
    for (Box &fine : finer)
      fine = fine.coarsened();
    return subtract(box, finer);
  }
};

} // namespace amr
