// The best tree that tests only the size.
#pragma once

#include "train/costs.hpp"
#include "train/trees.hpp"

namespace apollo::tune {

/// `costs` are of one kind of launch, and not empty. With one feature no greedy
/// search is needed: this finds the choices that lose least, counting a small
/// penalty for each change of variant, so that near-ties follow their
/// neighbours.
Tree fit_size_tree(const Kernel &kernel, const Costs &costs);

} // namespace apollo::tune
