#include "transfer.hpp"

#include "forall_box.hpp"

using namespace apollo;

namespace amr {

void copy_cells(Box box, ConservedView from, ConservedView to) {
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y};
    to.store(cell, from[cell]);
  });
}

void prolong_cells(Box box, ConservedView coarse, ConservedView fine) {
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y}, corner = 2 * cell;
    const Conserved mean = coarse[cell];
    const Conserved dx =
        0.25 * limited_slope(coarse[cell - east], mean, coarse[cell + east]);
    const Conserved dy =
        0.25 * limited_slope(coarse[cell - north], mean, coarse[cell + north]);
    fine.store(corner, mean - (dx + dy));
    fine.store(corner + east, mean + (dx - dy));
    fine.store(corner + north, mean - (dx - dy));
    fine.store(corner + east + north, mean + (dx + dy));
  });
}

void restrict_cells(Box box, ConservedView fine, ConservedView coarse) {
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y}, corner = 2 * cell;
    coarse.store(cell, 0.25 * ((fine[corner] + fine[corner + east + north]) +
                               (fine[corner + east] + fine[corner + north])));
  });
}

void restrict_fluxes(Box faces, Axis normal, ConservedView fine,
                     ConservedView coarse) {
  const Index next = across(normal);
  forall<auto_exec>(faces, [=](int x, int y) {
    const Index face{x, y};
    coarse.store(face, 0.5 * (fine[2 * face] + fine[2 * face + next]));
  });
}

void fill_wall(Box ghosts, Axis normal, int wall, ConservedView state) {
  forall<auto_exec>(ghosts, [=](int x, int y) {
    Conserved image{};
    if (normal == Axis::x) {
      image = state[{2 * wall - 1 - x, y}];
      image.momentum_x = -image.momentum_x;
    } else {
      image = state[{x, 2 * wall - 1 - y}];
      image.momentum_y = -image.momentum_y;
    }
    state.store({x, y}, image);
  });
}

void fill_inflow(Box ghosts, Problem problem, double width, double time,
                 ConservedView state) {
  forall<auto_exec>(ghosts, [=](int x, int y) {
    const Primitive w =
        problem.inflow((x + 0.5) * width, (y + 0.5) * width, time);
    state.store({x, y}, problem.gas.conserved(w));
  });
}

} // namespace amr
