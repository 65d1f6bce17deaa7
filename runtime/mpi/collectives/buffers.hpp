// The buffers of one call.
#pragma once

#include "mpi/collectives/operation.hpp"
#include "mpi/collectives/runner.hpp"

#include <apollo/detail/kernel.hpp>

namespace apollo::mpi::detail::collectives {

struct Buffers {
  const void *send = nullptr;
  void *receive = nullptr;

  bool is_in_place() const { return send == MPI_IN_PLACE; }

  /// What is plainly wrong with them, or null.
  const char *fault(const Shape &shape) const {
    const void *first_in = displaced(receive, shape.received.begin);
    const bool receives = !shape.received.empty();
    if (receives && (receive == MPI_IN_PLACE || first_in == nullptr))
      return "the buffer to receive into is null or MPI_IN_PLACE";
    if (is_in_place())
      return shape.in_place_fault;
    if (shape.separate_fault != nullptr || shape.sent.empty())
      return shape.separate_fault;
    const void *first_out = displaced(send, shape.sent.begin);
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
  void fetch(const Shape &shape) const;
  /// Does that for the gaps of the result, and then marks it as received.
  void claim_received(const Shape &shape) const;
  /// Makes a device's copy stale where the call writes.
  void mark_received(const Shape &shape) const;
};

} // namespace apollo::mpi::detail::collectives
