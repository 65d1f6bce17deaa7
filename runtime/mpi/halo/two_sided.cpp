// Transports that send and receive.
#include "mpi/halo/transport.hpp"

#include <utility>

namespace apollo::mpi::detail {
namespace {

/// Posts all receives, and then sends with or without blocking.
class PostedReceives final : public Transport {
public:
  PostedReceives(TransportParts parts, bool sends_block)
      : parts(std::move(parts)), sends_block(sends_block),
        receives(this->parts.round.size(), MPI_REQUEST_NULL), sends(receives) {}

  void begin(HaloField field) override {
    const auto &[pattern, round, packing, window] = parts;
    for (std::size_t i = 0; i < round.size(); ++i) {
      const Shift &shift = pattern.shifts[round[i]];
      if (!shift.receives())
        continue;
      const auto [address, count, type] = packing->incoming(field, round[i]);
      MPI_Irecv(address, count, type, shift.from, static_cast<int>(round[i]),
                pattern.comm, &receives[i]);
    }
    for (std::size_t i = 0; i < round.size(); ++i) {
      const Shift &shift = pattern.shifts[round[i]];
      if (!shift.sends())
        continue;
      const int tag = static_cast<int>(round[i]);
      const auto [address, count, type] = packing->pack(field, round[i]);
      if (sends_block)
        MPI_Send(address, count, type, shift.to, tag, pattern.comm);
      else
        MPI_Isend(address, count, type, shift.to, tag, pattern.comm, &sends[i]);
    }
  }

  void finish(HaloField field) override {
    const int count = static_cast<int>(receives.size());
    for (int arrived = 0;;) {
      MPI_Waitany(count, receives.data(), &arrived, MPI_STATUS_IGNORE);
      if (arrived == MPI_UNDEFINED)
        break;
      parts.packing->unpack(field, parts.round[arrived]);
    }
    MPI_Waitall(count, sends.data(), MPI_STATUSES_IGNORE);
  }

private:
  TransportParts parts;
  bool sends_block;
  std::vector<MPI_Request> receives;
  std::vector<MPI_Request> sends;
};

/// Blocks for its one shift, and so does nothing before finish().
class BlockingShift final : public Transport {
public:
  BlockingShift(TransportParts parts, bool is_one_call)
      : parts(std::move(parts)), is_one_call(is_one_call) {}

  void begin(HaloField) override {}

  void finish(HaloField field) override {
    const auto &[pattern, round, packing, window] = parts;
    const std::size_t index = round.front();
    const Shift &shift = pattern.shifts[index];
    const int tag = static_cast<int>(index);
    const HaloMessage in = packing->incoming(field, index);
    const HaloMessage out = shift.sends() ? packing->pack(field, index)
                                          : packing->outgoing(field, index);
    if (is_one_call) {
      MPI_Sendrecv(out.address, out.count, out.type, shift.to, tag, in.address,
                   in.count, in.type, shift.from, tag, pattern.comm,
                   MPI_STATUS_IGNORE);
    } else {
      for (const bool sends : {shift.sends_first, !shift.sends_first})
        if (sends)
          MPI_Send(out.address, out.count, out.type, shift.to, tag,
                   pattern.comm);
        else
          MPI_Recv(in.address, in.count, in.type, shift.from, tag, pattern.comm,
                   MPI_STATUS_IGNORE);
    }
    if (shift.receives())
      packing->unpack(field, index);
  }

private:
  TransportParts parts;
  bool is_one_call;
};

} // namespace

std::unique_ptr<Transport> make_isend_irecv(TransportParts parts) {
  return std::make_unique<PostedReceives>(std::move(parts), false);
}

std::unique_ptr<Transport> make_send_irecv(TransportParts parts) {
  return std::make_unique<PostedReceives>(std::move(parts), true);
}

std::unique_ptr<Transport> make_send_recv(TransportParts parts) {
  return std::make_unique<BlockingShift>(std::move(parts), false);
}

std::unique_ptr<Transport> make_sendrecv(TransportParts parts) {
  return std::make_unique<BlockingShift>(std::move(parts), true);
}

} // namespace apollo::mpi::detail
