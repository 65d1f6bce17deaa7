// What APOLLO_REPORT prints about operations, at MPI_Finalize.
#pragma once

#include "mpi/support/lifetime.hpp"
#include "mpi/tuning/subject.hpp"

#include <apollo/mpi/choice.hpp>

#include <cstdint>
#include <memory>

namespace apollo::mpi::detail {

struct Usage {
  Choice choice;
  std::uint64_t calls;
  std::uint64_t searching_calls;
};

/// Asks for the usage when it is destroyed or MPI ends. Null without a report.
std::unique_ptr<Cleanup> report_at_end(const Subject &subject, int ranks,
                                       std::function<Usage()> usage);

} // namespace apollo::mpi::detail
