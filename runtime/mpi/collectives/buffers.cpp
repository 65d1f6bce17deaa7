#include "mpi/collectives/buffers.hpp"

#include <apollo/detail/residency.hpp>

namespace apollo::mpi::detail::collectives {

void Buffers::fetch(const BufferLayout &layout) const {
  const ByteRange read = is_in_place() ? layout.received : layout.sent;
  apollo::detail::bring_to_host(
      displaced(is_in_place() ? receive : send, read.begin), read.size());
  prepare_to_receive(layout);
}

void Buffers::prepare_to_receive(const BufferLayout &layout) const {
  if (!layout.is_dense)
    apollo::detail::bring_to_host(displaced(receive, layout.received.begin),
                                  layout.received.size());
  // Or a fetch before the call has ended would overwrite what has arrived.
  mark_received(layout);
}

void Buffers::mark_received(const BufferLayout &layout) const {
  apollo::detail::note_host_change(displaced(receive, layout.received.begin),
                                   layout.received.size());
}

} // namespace apollo::mpi::detail::collectives
