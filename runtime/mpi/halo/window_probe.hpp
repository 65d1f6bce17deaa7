// Finds out beforehand whether MPI_Win_allocate can succeed.
//
// One rank of a node makes a sparse file for the window, and all map it. If one
// of them fails, the others may wait in the call for ever, and if the file
// system fills up, the first store to a page gets SIGBUS.
#pragma once

#include "mpi/support/communicator.hpp"

#include <cstddef>

namespace apollo::mpi::detail {

/// Collective. The answer is the same on all ranks.
bool can_allocate_window(Communicator &comm, std::size_t own_size);

} // namespace apollo::mpi::detail
