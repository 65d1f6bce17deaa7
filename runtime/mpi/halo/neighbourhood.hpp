// One neighbourhood collective for the whole exchange.
//
// Where two neighbours are one rank, MPI libraries disagree on which message is
// which. So this uses a graph with one edge to each rank, and a datatype that
// joins all that goes there in the order of the shifts.
#pragma once

#include "mpi/halo/transport.hpp"

#include <map>

namespace apollo::mpi::detail {

/// The sending or the receiving half of the collective's arguments.
class GraphEdges {
public:
  using MessageOf = HaloMessage (HaloPacking::*)(HaloField, int) const;

  GraphEdges(const Round &round, int Shift::*peer, const HaloPacking &packing,
             MessageOf message_of)
      : packing(packing), message_of(message_of) {
    for (const Shift &shift : round)
      shifts[shift.*peer].push_back(shift.index);
    for (const auto &[rank, indices] : shifts)
      peers.push_back(rank);
    counts.assign(peers.size(), 1);
    addresses.resize(peers.size());
  }

  /// Sets the addresses, and returns the type for each peer.
  const MPI_Datatype *bind_to(HaloField field) {
    std::vector<MPI_Datatype> &joined = types[field.layout];
    std::size_t edge = 0;
    for (const auto &[rank, indices] : shifts) {
      MPI_Get_address((packing.*message_of)(field, indices.front()).address,
                      &addresses[edge]);
      if (joined.size() == edge)
        joined.push_back(join(field, indices, addresses[edge]));
      ++edge;
    }
    return joined.data();
  }

  std::vector<int> peers;
  std::vector<int> counts;
  std::vector<MPI_Aint> addresses;

private:
  MPI_Datatype join(HaloField field, const std::vector<int> &indices,
                    MPI_Aint first) {
    std::vector<int> lengths;
    std::vector<MPI_Aint> offsets;
    std::vector<MPI_Datatype> members;
    for (const int shift : indices) {
      const HaloMessage message = (packing.*message_of)(field, shift);
      lengths.push_back(message.count);
      offsets.push_back(query<MPI_Aint>(MPI_Get_address, message.address) -
                        first);
      members.push_back(message.type);
    }
    owned_types.push_back(make_type(MPI_Type_create_struct, indices.size(),
                                    lengths.data(), offsets.data(),
                                    members.data()));
    return owned_types.back().get();
  }

  const HaloPacking &packing;
  MessageOf message_of;
  std::map<int, std::vector<int>> shifts; ///< By peer.
  std::map<const FieldLayout *, std::vector<MPI_Datatype>> types;
  std::vector<OwnedDatatype> owned_types;
};

/// Takes a round of all shifts, and no MPI_Pack.
class NeighbourhoodCollective final : public Transport {
public:
  using Transport::Transport;

  bool connect() override {
    graph = try_to_derive(comm, [this](MPI_Comm *made) {
      return MPI_Dist_graph_create_adjacent(
          comm, static_cast<int>(in.peers.size()), in.peers.data(),
          MPI_UNWEIGHTED, static_cast<int>(out.peers.size()), out.peers.data(),
          MPI_UNWEIGHTED, MPI_INFO_NULL, 0, made);
    });
    return static_cast<bool>(graph);
  }

  void begin(HaloField field) override {
    for (const Shift &shift : sends)
      packing->pack(field, shift.index);
    const MPI_Datatype *out_types = out.bind_to(field);
    const MPI_Datatype *in_types = in.bind_to(field);
    MPI_Ineighbor_alltoallw(MPI_BOTTOM, out.counts.data(), out.addresses.data(),
                            out_types, MPI_BOTTOM, in.counts.data(),
                            in.addresses.data(), in_types, graph.get(),
                            &request);
  }

  void finish(HaloField field) override {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (const Shift &shift : receives)
      packing->unpack(field, shift.index);
  }

private:
  GraphEdges out{sends, &Shift::to, *packing, &HaloPacking::outgoing};
  GraphEdges in{receives, &Shift::from, *packing, &HaloPacking::incoming};
  OwnedComm graph;
  MPI_Request request = MPI_REQUEST_NULL;
};

} // namespace apollo::mpi::detail
