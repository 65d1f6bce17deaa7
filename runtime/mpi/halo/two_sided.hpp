// Transports that send and receive.
#pragma once

#include "mpi/halo/transport.hpp"

namespace apollo::mpi::detail {

enum class SendCall : std::uint8_t { isend, send, sendrecv };

/// Posts all receives, and then calls MPI_Isend or MPI_Send.
template <SendCall Call> class PostedReceives : public Transport {
public:
  using Transport::Transport;

  void begin(HaloField field) override {
    MPI_Request *request = requests.data();
    for (const Shift &shift : receives) {
      const auto [address, count, type] = packing->incoming(field, shift.index);
      MPI_Irecv(address, count, type, shift.from, shift.index, comm, request++);
    }
    for (const Shift &shift : sends) {
      const auto [address, count, type] = packing->pack(field, shift.index);
      if constexpr (Call == SendCall::send)
        MPI_Send(address, count, type, shift.to, shift.index, comm);
      else
        MPI_Isend(address, count, type, shift.to, shift.index, comm, request++);
    }
  }

  void finish(HaloField field) override { complete(requests.data(), field); }

protected:
  /// Takes the requests of `receives`, followed by those of `sends`.
  void complete(MPI_Request *active, HaloField field) {
    const int count = static_cast<int>(receives.size());
    for (int left = count; left > 0; --left) {
      int arrived = 0;
      MPI_Waitany(count, active, &arrived, MPI_STATUS_IGNORE);
      packing->unpack(field, receives[arrived].index);
    }
    MPI_Waitall(static_cast<int>(sends.size()), active + count,
                MPI_STATUSES_IGNORE);
  }

private:
  std::vector<MPI_Request> requests =
      std::vector(receives.size() + sends.size(), MPI_REQUEST_NULL);
};

/// Takes a round of one shift. It blocks in MPI_Sendrecv, or in MPI_Send and
/// MPI_Recv, and so does nothing before finish().
template <SendCall Call> class BlockingShift final : public Transport {
public:
  using Transport::Transport;

  void begin(HaloField) override {}

  void finish(HaloField field) override {
    const Shift &shift = round.front();
    const int tag = shift.index;
    const HaloMessage in = packing->incoming(field, shift.index);
    const HaloMessage out = shift.sends()
                                ? packing->pack(field, shift.index)
                                : packing->outgoing(field, shift.index);
    if constexpr (Call == SendCall::sendrecv) {
      MPI_Sendrecv(out.address, out.count, out.type, shift.to, tag, in.address,
                   in.count, in.type, shift.from, tag, comm, MPI_STATUS_IGNORE);
    } else {
      for (const bool is_sending : {shift.sends_first, !shift.sends_first})
        if (is_sending)
          MPI_Send(out.address, out.count, out.type, shift.to, tag, comm);
        else
          MPI_Recv(in.address, in.count, in.type, shift.from, tag, comm,
                   MPI_STATUS_IGNORE);
    }
    if (shift.receives())
      packing->unpack(field, shift.index);
  }
};

} // namespace apollo::mpi::detail
