// All movement of data between patches and between ranks. The rest of a step is local to each.
#pragma once

#include "mesh.hpp"

namespace amr {

/// Fills cells of level `l`, from `peers` and from the level below.
void gather(Mesh &mesh, int l, const Sources &sources, Patches &peers,
            ConservedView to);

/// The coarser level's ghost cells must have been filled.
void fill_ghosts(Mesh &mesh, int l);
void fill_ghosts(Mesh &mesh);

/// Gives each level the fluxes of the finer one, where the two meet.
void correct_fluxes(Mesh &mesh);

/// Gives each covered cell the mean of those that cover it.
void average_down(Mesh &mesh);

} // namespace amr
