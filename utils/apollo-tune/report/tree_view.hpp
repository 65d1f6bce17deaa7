// Draws a decision tree.
#pragma once

#include "report/markup.hpp"
#include "report/palette.hpp"
#include "store/model.hpp"

namespace apollo::tune {

/// Successive splits on one feature are drawn as one, with a branch for
/// each outcome. Of a large tree, only the top is drawn.
void write_tree(Markup &out, const runtime::Tree &tree, const Palette &palette);

} // namespace apollo::tune
