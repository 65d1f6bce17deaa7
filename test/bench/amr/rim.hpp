// Where the rows of one level pass between this rank and its two neighbours.
#pragma once

#include "kernels/hydro.hpp"
#include "ranks.hpp"

namespace amr {

/// An array of the level's whole width, with a halo in y. It is the rank's slab
/// without its inner rows, so in each plane come, `ghost_width` rows of each:
/// the halo below, the slab's lowest rows, its highest, and the halo above.
class Rim {
public:
  static constexpr int planes = ConservedView::planes;
  static constexpr int rows = 4 * ghost_width;

  Rim(Box slab, Ranks &ranks)
      : slab(slab), values(std::size_t{planes} * rows * slab.width()),
        fill_halo(ranks.make_exchange(slab.width())) {}

  /// The cells within `ghost_width` of a side, on both ranks.
  ConservedView cells(Side side) {
    const int first = side.is_upper ? slab.hi.y + ghost_width - rows
                                    : slab.lo.y - ghost_width;
    return {values.data(), slab.slab(Axis::y, first, first + rows)};
  }

  /// The faces on a side travel as the sender's cells beside them.
  ConservedView outgoing_faces(Side side) { return faces(side, side.is_upper); }
  ConservedView incoming_faces(Side side) {
    return faces(side, !side.is_upper);
  }

  void exchange() { fill_halo(values); }

private:
  ConservedView faces(Side side, bool are_in_cells_below) {
    ConservedView view = cells(side);
    if (are_in_cells_below)
      view.box = {view.box.lo + north, view.box.hi + north};
    return view;
  }

  Box slab;
  apollo::ResidentArray<double> values;
  Ranks::Exchange fill_halo;
};

} // namespace amr
