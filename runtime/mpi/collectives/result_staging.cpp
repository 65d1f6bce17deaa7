#include "mpi/collectives/result_staging.hpp"

#include "data/residency/blocks.hpp"

#include <utility>

namespace apollo::mpi::detail::collectives {

std::optional<void *> ResultStaging::address_for(ByteRange range) {
  // It is the buffer's address that is aligned, as the application's would be.
  constexpr auto mask = static_cast<MPI_Aint>(Schedule::scratch_alignment - 1);
  const MPI_Aint first = range.begin & ~mask;
  const std::size_t needed = range.end - first;
  if (needed > memory.size()) {
    memory = {};
    if (!memory.resize(needed))
      return std::nullopt;
  }
  return displaced(memory.data(), -first);
}

Buffers ResultStaging::begin(const Operation &operation, const Buffers &given) {
  const ByteRange range = operation.layout.received;
  if (range.empty() || (!has_device_code && !Buffers::may_be_resident()))
    return given;
  ByteRange padded;
  for (const Block &block : operation.layout.result)
    padded = padded.with(
        block.type->padded_range(block.count).moved_by(block.offset));
  staged = address_for(padded);
  if (!staged) {
    // Addresses from MPI_BOTTOM may span more than can be allocated.
    if (apollo::detail::may_leave_host(
            {static_cast<std::byte *>(displaced(given.receive, range.begin)),
             static_cast<std::size_t>(range.size()), nullptr}))
      fail_for_memory(operation.name);
    return given;
  }
  receive = given.receive;
  if (given.is_in_place())
    operation.copy_result(receive, *staged);
  return {given.send, *staged};
}

void ResultStaging::end(const Operation &operation) {
  const auto from = std::exchange(staged, std::nullopt);
  if (!from)
    return;
  if (Buffers::may_be_resident())
    Buffers{nullptr, receive}.prepare_to_receive(operation.layout);
  operation.copy_result(*from, receive);
}

} // namespace apollo::mpi::detail::collectives
