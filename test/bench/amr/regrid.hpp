#pragma once

#include "mesh.hpp"

namespace amr {

/// The initial state, on a mesh that is refined to suit it. Throws
/// std::runtime_error if it has too few rows for the ranks.
Mesh make_mesh(const Deck &deck, Ranks &ranks);

/// Replaces all levels but the coarsest by ones that cover the steep gradients.
/// Ghost cells must be filled before, and are filled afterwards.
void regrid(Mesh &mesh, const Deck &deck);

} // namespace amr
