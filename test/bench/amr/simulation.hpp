#pragma once

#include "histogram.hpp"
#include "kernels/survey.hpp"
#include "mesh.hpp"

#include <functional>

namespace amr {

/// What a run leaves besides its mesh, of all ranks together.
struct Record {
  int steps = 0;
  long cell_updates = 0;
  /// Of each patch in each step.
  Histogram patch_sizes;
  /// What there was at the start, and what flowed in since.
  Totals supplied;
};

/// Of this rank.
Totals totals(Mesh &mesh);

/// Advances all levels in common steps, until the deck says to stop.
Record simulate(
    Mesh &mesh, const Deck &deck,
    const std::function<void()> &after_step = [] {});

} // namespace amr
