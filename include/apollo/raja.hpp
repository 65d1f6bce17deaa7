// Routes RAJA's loops to Apollo's plans. The plugin includes this at the end of
// each file that has RAJA loops, so only a file that is preprocessed before it
// is compiled needs to.
#pragma once

#include <RAJA/RAJA.hpp>

// First, as the others need it.
#include <apollo/detail/cxx14.hpp>

#include <apollo/detail/firstprivate_loops.hpp>
#include <apollo/forall.hpp>

// Each part rests on some of RAJA's internals. If a release lacks those, the
// part does not compile, and the plugin tries again without it.
#if defined(RAJA_ENABLE_OPENMP) && !defined(APOLLO_WITHOUT_RAJA)
#include <apollo/detail/raja/foreign_loops.hpp>
#ifndef APOLLO_WITHOUT_RAJA_ALGORITHMS
#include <apollo/detail/raja/algorithms.hpp>
#endif
#ifndef APOLLO_WITHOUT_RAJA_FORALL
#include <apollo/detail/raja/forall.hpp>
#endif
#ifndef APOLLO_WITHOUT_RAJA_INDEX_SETS
#include <apollo/detail/raja/index_sets.hpp>
#endif
#ifndef APOLLO_WITHOUT_RAJA_NESTS
#include <apollo/detail/raja/nests.hpp>
#endif
#ifndef APOLLO_WITHOUT_RAJA_REGIONS
#include <apollo/detail/raja/regions.hpp>
#endif
#ifndef APOLLO_WITHOUT_RAJA_TEAMS
#include <apollo/detail/raja/teams.hpp>
#endif
#endif

namespace apollo::detail::raja {

/// The compiler copies this declaration into each of RAJA's functions that runs
/// a loop and reaches none of those parts.
inline void guard_prototype() { const UnplannedLoop unplanned; }

/// A rewritten file, which stock Clang compiles, cannot have those.
inline bool do_without_guards() {
  auto *keep = &keep_residents_on_host;
  return keep != nullptr && keep();
}

} // namespace apollo::detail::raja
