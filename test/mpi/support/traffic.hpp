// Counts this rank's calls through MPI's profiling interface.
#pragma once

namespace apollo::test {

struct Traffic {
  long sends = 0;       ///< MPI_Send, MPI_Isend and MPI_Sendrecv.
  long collectives = 0; ///< MPI_Barrier, MPI_Bcast and MPI_Allreduce.
};

/// Since the program began.
Traffic traffic();

} // namespace apollo::test
