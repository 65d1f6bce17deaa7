#include "mpi/collectives/redistribution.hpp"

namespace apollo::mpi::detail::collectives {

Redistribution::Redistribution(const char *name, MPI_Comm original,
                               MPI_Datatype sendtype, MPI_Datatype recvtype)
    : Operation(name, original),
      is_only_in_place(sendtype == MPI_DATATYPE_NULL) {
  check({type_error("recvtype", recvtype)});
  receive_type = Datatype::duplicate(recvtype);
  send_type = is_only_in_place || sendtype == recvtype
                  ? Datatype(receive_type.handle())
                  : Datatype::duplicate(sendtype);
  sent_element = TypeSignature::of(is_only_in_place ? recvtype : sendtype);
  received_element = TypeSignature::of(recvtype);
  avoid_library_if_extent_is_negative(send_type);
  avoid_library_if_extent_is_negative(receive_type);
  tag = send_type.has_gaps(2) || receive_type.has_gaps(2) ? "with gaps" : "";
  if (is_only_in_place)
    layout.separate_error =
        "sendtype was MPI_DATATYPE_NULL, so sendbuf must be MPI_IN_PLACE";
}

std::string Redistribution::counts_error(const std::string &array,
                                         const int *counts,
                                         const int *displacements) const {
  if (counts == nullptr || displacements == nullptr)
    return array + " or its array of displacements is null";
  for (int peer = 0; peer < ranks; ++peer)
    if (counts[peer] < 0)
      return count_error(array + "[" + std::to_string(peer) + "]",
                         counts[peer]);
  return "";
}

std::string
Redistribution::receive_counts_error(const int *counts,
                                     const int *displacements) const {
  std::string error = counts_error("recvcounts", counts, displacements);
  if (!error.empty())
    return error;
  std::vector<std::pair<std::int64_t, int>> starts;
  for (int peer = 0; peer < ranks; ++peer)
    if (counts[peer] != 0)
      starts.emplace_back(displacements[peer], peer);
  std::sort(starts.begin(), starts.end());
  for (std::size_t i = 1; i < starts.size(); ++i) {
    const auto [start, peer] = starts[i - 1];
    if (start + counts[peer] > starts[i].first)
      return "the blocks from ranks " + std::to_string(peer) + " and " +
             std::to_string(starts[i].second) + " overlap";
  }
  return "";
}

Blocks Redistribution::lay_out(Buffer buffer, const int *counts,
                               const int *displacements) const {
  const Block whole{buffer, 0, 0,
                    buffer == Buffer::send ? &send_type : &receive_type};
  Blocks blocks(ranks);
  for (int peer = 0; peer < ranks; ++peer)
    blocks[peer] = whole.part(displacements[peer], counts[peer]);
  return blocks;
}

void Redistribution::set_incoming(Blocks blocks,
                                  const std::vector<TypeSignature> &sent) {
  std::string error;
  for (int peer = 0; peer < ranks && error.empty(); ++peer)
    error =
        received_element.times(blocks[peer].count).mismatch(sent[peer], peer);
  check({error});
  layout.set_result(std::move(blocks));
}

} // namespace apollo::mpi::detail::collectives
