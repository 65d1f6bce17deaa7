// What this process has learnt about operations, and what earlier runs stored.
// Only rank 0 of an operation uses it. Thread-safe.
#pragma once

#include "mpi/tuning/findings.hpp"

namespace apollo::mpi::detail {

struct Layout {
  int ranks;
  int ranks_on_first_node;
};

Findings recall(const Layout &layout, const Subject &subject,
                const runtime::Problem &problem);

void learn(const Layout &layout, const Subject &subject,
           const runtime::Problem &problem, const Findings &findings);

} // namespace apollo::mpi::detail
