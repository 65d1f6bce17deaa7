#include "mpi/collectives/buffers.hpp"

#include <apollo/detail/residency.hpp>

namespace apollo::mpi::detail::collectives {

void Buffers::fetch(const Shape &shape) const {
  const Span read = is_in_place() ? shape.received : shape.sent;
  apollo::detail::bring_to_host(
      displaced(is_in_place() ? receive : send, read.begin), read.size());
  claim_received(shape);
}

void Buffers::claim_received(const Shape &shape) const {
  if (!shape.is_filled)
    apollo::detail::bring_to_host(displaced(receive, shape.received.begin),
                                  shape.received.size());
  // Or a fetch before the call has ended would overwrite what has arrived.
  mark_received(shape);
}

void Buffers::mark_received(const Shape &shape) const {
  apollo::detail::note_host_change(displaced(receive, shape.received.begin),
                                   shape.received.size());
}

} // namespace apollo::mpi::detail::collectives
