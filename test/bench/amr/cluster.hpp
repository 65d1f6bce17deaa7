#pragma once

#include "box.hpp"

namespace amr {

/// The clustering of Berger and Rigoutsos: disjoint boxes that cover all tags,
/// each with at least the share `efficiency` of its cells tagged. No tag may
/// occur twice.
Boxes cluster(std::vector<Index> tags, double efficiency);

} // namespace amr
