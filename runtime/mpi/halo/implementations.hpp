// The implementations, each a combination of three attributes.
#pragma once

#include "mpi/halo/transport.hpp"
#include "mpi/tuning/subject.hpp"

#include <optional>

namespace apollo::mpi::detail {

using TransportFactory = std::unique_ptr<Transport> (*)(const TransportParts &);

enum class RoundKind : std::uint8_t { all_shifts, one_shift };

struct HaloImplementation {
  Alternative alternative;
  TransportFactory make_transport;
  std::optional<WindowKind> window;
  PackingKind packing;
  RoundKind rounds;
};

/// The first is the usual one, which any MPI library provides.
const std::vector<HaloImplementation> &implementation_table();

} // namespace apollo::mpi::detail
