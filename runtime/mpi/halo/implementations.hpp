// The implementations, each a combination of three attributes.
#pragma once

#include "mpi/halo/transport.hpp"
#include "mpi/tuning/subject.hpp"

#include <optional>
#include <vector>

namespace apollo::mpi::detail {

using TransportFactory = std::unique_ptr<Transport> (*)(const TransportParts &);

struct HaloImplementation {
  Alternative alternative;
  TransportFactory make_transport;
  std::optional<WindowKind> window;
  PackingKind packing;
  /// One round of all shifts, or else a round for each.
  bool is_all_at_once;
};

/// The first is the usual one, which any MPI library provides.
const std::vector<HaloImplementation> &implementation_table();

} // namespace apollo::mpi::detail
