// Freeing a window waits for all ranks, which could keep one that has an
// exception from its handler. So if any has, all defer destroying the exchange
// until they next make one together, or MPI is finalised.
#pragma once

#include "mpi/halo/exchanger.hpp"

namespace apollo::mpi::detail {

/// Collective. Destroys it, or keeps it for destroy_deferred().
void destroy_or_defer(std::unique_ptr<Exchanger> exchanger);

/// Collective. Destroys what these very ranks have deferred.
void destroy_deferred(MPI_Comm comm);

} // namespace apollo::mpi::detail
