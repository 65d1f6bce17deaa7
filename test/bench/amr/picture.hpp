#pragma once

#include "mesh.hpp"

namespace amr {

/// Writes the density and the outlines of the patches as a binary PPM image.
void write_picture(Mesh &mesh, const std::string &path);

} // namespace amr
