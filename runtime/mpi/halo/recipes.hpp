// The implementations, each a combination of three attributes.
#pragma once

#include "mpi/halo/transport.hpp"
#include "mpi/halo/window.hpp"
#include "mpi/tuning/subject.hpp"

#include <optional>
#include <vector>

namespace apollo::mpi::detail {

struct HaloRecipe {
  Alternative alternative;
  std::unique_ptr<Transport> (*make_transport)(TransportParts);
  std::optional<WindowKind> window;
  PackingKind packing;
  /// One round of all shifts, or else a round for each.
  bool is_all_at_once;
};

/// The first is the usual one, which any MPI library provides.
const std::vector<HaloRecipe> &halo_recipes();

} // namespace apollo::mpi::detail
