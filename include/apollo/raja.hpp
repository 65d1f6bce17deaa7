// Routes RAJA's parallel loops to Apollo's plans. The plugin includes this at
// the end of each file that has RAJA loops, so only a file that is preprocessed
// before it is compiled needs to.
#pragma once

#include <RAJA/RAJA.hpp>

#include <apollo/detail/firstprivate_loops.hpp>
#include <apollo/forall.hpp>

// The routing rests on RAJA's internals, which other versions may change.
#if defined(RAJA_ENABLE_OPENMP) && RAJA_VERSION_MAJOR == 2025 &&               \
    RAJA_VERSION_MINOR == 9
#include <apollo/detail/raja/foreign_loops.hpp>
#include <apollo/detail/raja/routing.hpp>
#endif

namespace apollo::detail::raja {

/// The compiler copies this declaration into each of RAJA's functions that runs
/// a loop without a plan.
inline void guard_prototype() { const UnplannedLoop unplanned; }

/// A rewritten file, which stock Clang compiles, cannot have those.
inline bool do_without_guards() {
  auto *keep = &keep_residents_on_host;
  return keep != nullptr && keep();
}

} // namespace apollo::detail::raja
