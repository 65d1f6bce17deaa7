// The algorithms of allgatherv.
#pragma once

#include "mpi/collectives/algorithm.hpp"
#include "mpi/collectives/program.hpp"

namespace apollo::mpi::detail::collectives {

/// `blocks` has the place of each rank's data. `own` may be this rank's.
void write_gathering(Program &program, Method method, int rank,
                     const Block &own, const std::vector<Block> &blocks);

} // namespace apollo::mpi::detail::collectives
