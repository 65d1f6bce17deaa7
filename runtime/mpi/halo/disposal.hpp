// Freeing a window waits for all ranks, which could keep one that has an
// exception from its handler. So if any has, all put the exchange aside until
// they next make one together, or MPI is finalised.
#pragma once

#include "mpi/halo/exchanger.hpp"

namespace apollo::mpi::detail {

/// Collective. Destroys it, or puts it aside.
void dispose_of(std::unique_ptr<Exchanger> exchanger);

/// Collective. Destroys what these very ranks have put aside.
void destroy_leftovers(MPI_Comm comm);

} // namespace apollo::mpi::detail
