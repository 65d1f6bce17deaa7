// The MUSCL-Hancock scheme on one patch, in the order of a time step.
#pragma once

#include "../views.hpp"

namespace amr {

/// A face needs the slope of the cell beyond it, which needs one more cell.
constexpr int ghost_width = 2;

/// A linear profile in each cell.
struct Profile {
  PrimitiveView centre, slope_x, slope_y;
};

void find_primitives(Box box, IdealGas gas, ConservedView state,
                     PrimitiveView primitive);

/// The greatest sum of the signal speeds in x and y.
double fastest_signal(Box box, IdealGas gas, PrimitiveView primitive);

void find_strong_shocks(Box box, PrimitiveView primitive, FlagView in_shock);

void find_slopes(Box box, Profile profile);

/// Moves the centres on by half of a step. `ratio` is dt / dx.
void predict(Box box, IdealGas gas, double ratio, Profile profile);

/// Solves the Riemann problems on all faces of the cells of `box`.
void find_fluxes(Box box, IdealGas gas, Profile profile, FlagView in_shock,
                 ConservedView flux_x, ConservedView flux_y);

void apply_fluxes(Box box, double ratio, ConservedView flux_x,
                  ConservedView flux_y, ConservedView state);

} // namespace amr
