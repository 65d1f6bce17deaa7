#include "mpi/collectives/staged_result.hpp"

#include "data/residency/blocks.hpp"
#include "mpi/support/agreement.hpp"

#include <utility>

namespace apollo::mpi::detail::collectives {

std::optional<void *> StagedResult::address_for(Span span) {
  // It is the buffer's address that is aligned, as the application's would be.
  constexpr auto mask = static_cast<MPI_Aint>(Program::scratch_alignment - 1);
  const MPI_Aint first = span.begin & ~mask;
  const std::size_t needed = (span.end - first + mask) & ~mask;
  if (needed > size) {
    memory.reset();
    memory.reset(std::aligned_alloc(Program::scratch_alignment, needed));
    size = memory ? needed : 0;
  }
  return memory ? std::optional(displaced(memory.get(), -first)) : std::nullopt;
}

Buffers StagedResult::begin(const Operation &operation, const Buffers &given) {
  const Span span = operation.shape().received;
  if (span.empty() || (!has_device_code && !Buffers::may_be_resident()))
    return given;
  Span padded;
  for (const Block &block : operation.result_blocks()) {
    const Span own = block.type->padded_span(block.count);
    padded = padded.with({block.offset + own.begin, block.offset + own.end});
  }
  staged = address_for(padded);
  if (!staged) {
    // Addresses from MPI_BOTTOM may span more than can be allocated.
    if (apollo::detail::may_leave_host(
            {static_cast<std::byte *>(displaced(given.receive, span.begin)),
             static_cast<std::size_t>(span.size()), nullptr}))
      fail_for_memory(operation.name());
    return given;
  }
  receive = given.receive;
  if (given.is_in_place())
    operation.copy_result(receive, *staged);
  return {given.send, *staged};
}

void StagedResult::end(const Operation &operation) {
  const auto from = std::exchange(staged, std::nullopt);
  if (!from)
    return;
  if (Buffers::may_be_resident())
    Buffers{nullptr, receive}.claim_received(operation.shape());
  operation.copy_result(*from, receive);
}

} // namespace apollo::mpi::detail::collectives
