#include "mpi/collectives/buffers.hpp"

#include <apollo/detail/residency.hpp>

namespace apollo::mpi::detail::collectives {

void Buffers::fetch(const Shape &shape) const {
  if (!is_in_place())
    apollo::detail::bring_to_host(displaced(send, shape.sent.begin),
                                  shape.sent.size());
  if (is_in_place() || !shape.is_filled)
    apollo::detail::bring_to_host(displaced(receive, shape.received.begin),
                                  shape.received.size());
  // Or a fetch between start() and wait() would overwrite what has arrived.
  mark_received(shape);
}

void Buffers::mark_received(const Shape &shape) const {
  apollo::detail::note_host_change(displaced(receive, shape.received.begin),
                                   shape.received.size());
}

} // namespace apollo::mpi::detail::collectives
