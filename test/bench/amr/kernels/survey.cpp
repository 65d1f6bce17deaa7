#include "survey.hpp"

#include "forall_box.hpp"

using namespace apollo;

namespace amr {

void initialise_cells(Box box, Problem problem, double width,
                      ConservedView state) {
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y};
    state.store(cell, problem.initial_state(cell, width));
  });
}

void tag_gradients(Box box, double threshold, ConservedView state,
                   FlagView tags) {
  // The problems are scaled to 1. Gas far thinner than that is not worth cells.
  const double negligible = 0.25;
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y};
    const Conserved here = state[cell];
    const Conserved dx = 0.5 * (state[cell + east] - state[cell - east]);
    const Conserved dy = 0.5 * (state[cell + north] - state[cell - north]);
    const auto is_steep = [=](double value, double in_x, double in_y) {
      const double limit = threshold * (value + negligible);
      return in_x * in_x + in_y * in_y > limit * limit;
    };
    tags[cell] = is_steep(here.mass, dx.mass, dy.mass) ||
                 is_steep(here.energy, dx.energy, dy.energy);
  });
}

Totals add_up(Box box, ConservedView values) {
  ReduceSum<double> mass(0), energy(0);
  forall<auto_exec>(box, [=](int x, int y) {
    const Conserved value = values[{x, y}];
    mass += value.mass;
    energy += value.energy;
  });
  return {mass.get(), energy.get()};
}

} // namespace amr
