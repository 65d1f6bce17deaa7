// The buffers of one call.
#pragma once

#include "mpi/collectives/operation.hpp"

#include <apollo/detail/kernel.hpp>

namespace apollo::mpi::detail::collectives {

struct Buffers {
  const void *send = nullptr;
  void *receive = nullptr;

  bool is_in_place() const { return send == MPI_IN_PLACE; }

  /// What is plainly wrong with them, or null.
  const char *error(const BufferLayout &layout) const {
    const void *first_in = displaced(receive, layout.received.begin);
    const bool receives = !layout.received.empty();
    if (receives && (receive == MPI_IN_PLACE || first_in == nullptr))
      return "the buffer to receive into is null or MPI_IN_PLACE";
    if (is_in_place())
      return layout.in_place_error;
    if (layout.separate_error != nullptr || layout.sent.empty())
      return layout.separate_error;
    const void *first_out = displaced(send, layout.sent.begin);
    if (first_out == nullptr)
      return "the buffer to send from is null";
    return receives && first_out == first_in
               ? "sendbuf and recvbuf overlap: pass MPI_IN_PLACE as sendbuf"
               : nullptr;
  }

  static bool may_be_resident() {
    return (apollo::detail::watching.peek() &
            apollo::detail::watch_residents) != 0;
  }
  /// Makes the host's copy current where the call reads or leaves it.
  void fetch(const BufferLayout &layout) const;
  /// Does that for the gaps of the result, and then marks it as received.
  void prepare_to_receive(const BufferLayout &layout) const;
  /// Makes a device's copy stale where the call writes.
  void mark_received(const BufferLayout &layout) const;
};

} // namespace apollo::mpi::detail::collectives
