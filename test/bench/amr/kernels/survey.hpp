// Kernels that start a patch, mark it for refinement and add it up.
#pragma once

#include "../problem.hpp"
#include "../views.hpp"

namespace amr {

void initialise_cells(Box box, Problem problem, double width,
                      ConservedView state);

/// Tags a cell if the density or the energy changes across it by more than the
/// share `threshold`.
void tag_gradients(Box box, double threshold, ConservedView state,
                   FlagView tags);

struct Totals {
  double mass = 0, energy = 0;

  void add(double weight, Totals more) {
    mass += weight * more.mass;
    energy += weight * more.energy;
  }
  void operator+=(Totals more) { add(1, more); }
};

/// Sums the states of cells, or the fluxes of faces.
Totals add_up(Box box, ConservedView values);

} // namespace amr
