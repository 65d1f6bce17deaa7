// Apollo's wrappers give each iteration what RAJA gives each thread: a nest's
// parameters, a closure, a region's code. These check on the IR that the
// program cannot tell.
#pragma once

#include "Analyse/TeamCode.h"
#include "FrontEnd/FrontEnd.h"

#include <optional>
#include <vector>

namespace apollo {

/// Set if an iteration could read what an earlier one left in such a copy.
std::optional<Refusal> findCarriedState(const Kernel &K,
                                        const LoweredFile &File);

struct RajaRegionCode : TeamCode {
  /// The kernels of those iterations.
  std::vector<const Kernel *> Loops;
};

/// For a kernel whose body is a `Region`.
RajaRegionCode examineRegion(const Kernel &K, const LoweredFile &File);

} // namespace apollo
