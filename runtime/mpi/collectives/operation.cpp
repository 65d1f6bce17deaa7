#include "mpi/collectives/operation.hpp"

#include "mpi/support/agreement.hpp"

namespace apollo::mpi::detail::collectives {

std::vector<Algorithm> Operation::algorithms() const {
  std::vector<Algorithm> all = own_algorithms();
  if (is_library_safe)
    all.insert(all.begin(), {Method::library});
  return all;
}

void Operation::avoid_library_if(bool holds_here) {
  is_library_safe = holds_everywhere(comm, is_library_safe && !holds_here);
}

} // namespace apollo::mpi::detail::collectives
