// One neighbourhood collective for the whole exchange.
//
// Where two neighbours are one rank, MPI libraries disagree on which message is
// which. So this uses a graph with one edge to each rank, and a datatype that
// joins all that goes there in the order of the shifts.
#include "mpi/halo/transport.hpp"
#include "mpi/support/communicator.hpp"

#include <map>
#include <utility>

namespace apollo::mpi::detail {
namespace {

using MessageOf = HaloMessage (HaloPacking::*)(HaloField, std::size_t) const;

/// The sending or the receiving half of the collective's arguments.
class GraphSide {
public:
  GraphSide(const TransportParts &parts, int Shift::*peer, MessageOf message_of)
      : packing(*parts.packing), message_of(message_of) {
    for (const std::size_t shift : parts.round)
      if (const int rank = parts.pattern.shifts[shift].*peer;
          rank != MPI_PROC_NULL)
        shifts[rank].push_back(shift);
    for (const auto &[rank, round] : shifts)
      peers.push_back(rank);
    counts.assign(peers.size(), 1);
    addresses.resize(peers.size());
  }
  GraphSide(const GraphSide &) = delete;
  GraphSide &operator=(const GraphSide &) = delete;
  ~GraphSide() {
    for (auto &[layout, joined] : types)
      for (MPI_Datatype &type : joined)
        MPI_Type_free(&type);
  }

  /// Sets the addresses, and returns the type for each peer.
  const MPI_Datatype *aim_at(HaloField field) {
    std::vector<MPI_Datatype> &joined = types[field.layout];
    std::size_t edge = 0;
    for (const auto &[rank, round] : shifts) {
      MPI_Get_address((packing.*message_of)(field, round.front()).address,
                      &addresses[edge]);
      if (joined.size() == edge)
        joined.push_back(join(field, round, addresses[edge]));
      ++edge;
    }
    return joined.data();
  }

  std::vector<int> peers;
  std::vector<int> counts;
  std::vector<MPI_Aint> addresses;

private:
  MPI_Datatype join(HaloField field, const Round &round, MPI_Aint first) const {
    std::vector<int> lengths;
    std::vector<MPI_Aint> offsets;
    std::vector<MPI_Datatype> members;
    for (const std::size_t shift : round) {
      const HaloMessage message = (packing.*message_of)(field, shift);
      MPI_Aint address = 0;
      MPI_Get_address(message.address, &address);
      lengths.push_back(message.count);
      offsets.push_back(address - first);
      members.push_back(message.type);
    }
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_struct(static_cast<int>(round.size()), lengths.data(),
                           offsets.data(), members.data(), &type);
    MPI_Type_commit(&type);
    return type;
  }

  const HaloPacking &packing;
  MessageOf message_of;
  std::map<int, Round> shifts; ///< By peer.
  std::map<const FieldLayout *, std::vector<MPI_Datatype>> types;
};

class NeighbourhoodCollective final : public Transport {
public:
  explicit NeighbourhoodCollective(TransportParts given)
      : parts(std::move(given)), out(parts, &Shift::to, &HaloPacking::outgoing),
        in(parts, &Shift::from, &HaloPacking::incoming) {}
  ~NeighbourhoodCollective() override {
    if (graph != MPI_COMM_NULL)
      MPI_Comm_free(&graph);
  }

  bool connect() override {
    graph = try_to_derive(parts.pattern.comm, [this](MPI_Comm *made) {
      return MPI_Dist_graph_create_adjacent(
          parts.pattern.comm, static_cast<int>(in.peers.size()),
          in.peers.data(), MPI_UNWEIGHTED, static_cast<int>(out.peers.size()),
          out.peers.data(), MPI_UNWEIGHTED, MPI_INFO_NULL, 0, made);
    });
    return graph != MPI_COMM_NULL;
  }

  void begin(HaloField field) override {
    for (const std::size_t shift : parts.round)
      if (parts.pattern.shifts[shift].sends())
        parts.packing->pack(field, shift);
    const MPI_Datatype *out_types = out.aim_at(field);
    const MPI_Datatype *in_types = in.aim_at(field);
    MPI_Ineighbor_alltoallw(MPI_BOTTOM, out.counts.data(), out.addresses.data(),
                            out_types, MPI_BOTTOM, in.counts.data(),
                            in.addresses.data(), in_types, graph, &request);
  }

  void finish(HaloField field) override {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (const std::size_t shift : parts.round)
      if (parts.pattern.shifts[shift].receives())
        parts.packing->unpack(field, shift);
  }

private:
  TransportParts parts;
  GraphSide out;
  GraphSide in;
  MPI_Comm graph = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
};

} // namespace

std::unique_ptr<Transport> make_neighbourhood(TransportParts parts) {
  return std::make_unique<NeighbourhoodCollective>(std::move(parts));
}

} // namespace apollo::mpi::detail
