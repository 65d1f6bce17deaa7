#include "transfer.hpp"

#include "../histogram.hpp"

#include <apollo/apollo.hpp>

using namespace apollo;

namespace amr {

void copy_cells(Box box, ConservedView from, ConservedView to) {
  forall<auto_exec>(0, counted(box.size()), [=](int n) {
    const Index cell = box.cell(n);
    to.store(cell, from[cell]);
  });
}

void prolong_cells(Box box, ConservedView coarse, ConservedView fine) {
  forall<auto_exec>(0, counted(box.size()), [=](int n) {
    const Index cell = box.cell(n), corner = 2 * cell;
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
  forall<auto_exec>(0, counted(box.size()), [=](int n) {
    const Index cell = box.cell(n), corner = 2 * cell;
    coarse.store(cell, 0.25 * ((fine[corner] + fine[corner + east + north]) +
                               (fine[corner + east] + fine[corner + north])));
  });
}

void restrict_fluxes(Box faces, Axis normal, ConservedView fine,
                     ConservedView coarse) {
  const Index next = across(normal);
  forall<auto_exec>(0, counted(faces.size()), [=](int n) {
    const Index face = faces.cell(n);
    coarse.store(face, 0.5 * (fine[2 * face] + fine[2 * face + next]));
  });
}

void fill_wall(Box ghosts, Axis normal, int wall, ConservedView state) {
  forall<auto_exec>(0, counted(ghosts.size()), [=](int n) {
    const Index cell = ghosts.cell(n);
    Conserved image{};
    if (normal == Axis::x) {
      image = state[{2 * wall - 1 - cell.x, cell.y}];
      image.momentum_x = -image.momentum_x;
    } else {
      image = state[{cell.x, 2 * wall - 1 - cell.y}];
      image.momentum_y = -image.momentum_y;
    }
    state.store(cell, image);
  });
}

void fill_inflow(Box ghosts, Problem problem, double width, double time,
                 ConservedView state) {
  forall<auto_exec>(0, counted(ghosts.size()), [=](int n) {
    const Index cell = ghosts.cell(n);
    const double x = (cell.x + 0.5) * width, y = (cell.y + 0.5) * width;
    state.store(cell, problem.gas.conserved(problem.inflow(x, y, time)));
  });
}

} // namespace amr
