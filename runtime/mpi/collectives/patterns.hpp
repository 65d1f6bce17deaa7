// Patterns of messages that several collectives use.
#pragma once

#include "mpi/collectives/schedule.hpp"

namespace apollo::mpi::detail::collectives {

/// Each rank begins with its own block, and ends with all of them.
inline void ring_allgather(Schedule &schedule, const Blocks &blocks) {
  for (int step = 1; step < schedule.ranks; ++step)
    schedule.sendrecv(blocks[schedule.neighbour(1 - step)],
                      schedule.neighbour(1), blocks[schedule.neighbour(-step)],
                      schedule.neighbour(-1));
}

/// Sends a block to each rank and receives one from each. In each round, has
/// `batch` messages under way in each direction.
inline void exchange_in_batches(Schedule &schedule, const Blocks &sent,
                                const Blocks &received, int batch) {
  int first = 1;
  do {
    const int end = std::min(first + batch, schedule.ranks);
    for (int step = first; step < end; ++step)
      schedule.receive(received[schedule.neighbour(-step)],
                       schedule.neighbour(-step));
    for (int step = first; step < end; ++step)
      schedule.send(sent[schedule.neighbour(step)], schedule.neighbour(step));
    if (first == 1)
      schedule.copy(sent[schedule.rank], received[schedule.rank]);
    schedule.wait();
    first = end;
  } while (first < schedule.ranks);
}

} // namespace apollo::mpi::detail::collectives
