// Kernels that move values between patches and levels, and into ghost cells.
#pragma once

#include "../problem.hpp"
#include "../views.hpp"

namespace amr {

void copy_cells(Box box, ConservedView from, ConservedView to);

/// Gives each coarse cell of `box` four fine ones of the same total, on limited
/// slopes. It reads one coarse cell beyond the box.
void prolong_cells(Box box, ConservedView coarse, ConservedView fine);

/// Sets each coarse cell of `box` to the mean of its four fine ones.
void restrict_cells(Box box, ConservedView fine, ConservedView coarse);

/// Sets the flux on each coarse face of `faces` to the mean of its two fine
/// ones, so that what leaves one level enters the other.
void restrict_fluxes(Box faces, Axis normal, ConservedView fine,
                     ConservedView coarse);

/// Mirrors the gas into `ghosts`, in a wall at the faces with index `wall`.
void fill_wall(Box ghosts, Axis normal, int wall, ConservedView state);

void fill_inflow(Box ghosts, Problem problem, double width, double time,
                 ConservedView state);

} // namespace amr
