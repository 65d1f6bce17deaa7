#include "mpi/collectives/operation.hpp"

#include "mpi/collectives/runner.hpp"
#include "mpi/support/agreement.hpp"

#include <cstring>

namespace apollo::mpi::detail::collectives {

std::vector<Algorithm> Operation::algorithms(const std::string &forced) const {
  std::vector<Algorithm> all = own_algorithms();
  if (is_library_safe && (is_library_alike || forced == "library"))
    all.insert(all.begin(), {Method::library});
  return all;
}

void Operation::copy_result(const void *from, void *to) const {
  const auto copy_bytes = [&](Span span) {
    std::memcpy(displaced(to, span.begin), displaced(from, span.begin),
                span.size());
  };
  if (own_shape.is_filled)
    return copy_bytes(own_shape.received);
  for (const Block &block : result_blocks()) {
    const MPI_Datatype type = block.type->handle();
    if (block.type->has_gaps(block.count))
      MPI_Sendrecv(displaced(from, block.offset), block.count, type, rank, 0,
                   displaced(to, block.offset), block.count, type, rank, 0,
                   comm, MPI_STATUS_IGNORE);
    else
      copy_bytes(block.span());
  }
}

void Operation::avoid_library_if(bool holds_here) {
  is_library_safe = holds_everywhere(comm, is_library_safe && !holds_here);
}

} // namespace apollo::mpi::detail::collectives
