#pragma once

#include "mesh.hpp"

namespace amr {

/// The initial state, on a mesh that is refined to suit it.
Mesh make_mesh(const Deck &deck);

/// Replaces all levels but the coarsest by ones that cover the steep gradients.
/// Ghost cells must be filled before, and are filled afterwards.
void regrid(Mesh &mesh, const Deck &deck);

} // namespace amr
