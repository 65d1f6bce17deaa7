// What a user could do next, by the profile.
#pragma once

#include "profile/census.hpp"
#include "store/profile_file.hpp"

#include <string>
#include <vector>

namespace apollo::runtime {

/// `own` are the loop's entries in the census. None if it takes little time.
std::vector<std::string> hints_for(const LoopProfile &loop, double share,
                                   const std::vector<const CensusEntry *> &own);

struct CoreUse {
  /// Asks the launcher, OpenMP and the system.
  static CoreUse of_process();

  int ranks_on_node;
  int threads;
  /// Those that this process may run on.
  int own_cores;
  int cores_of_node;
};

/// Empty unless there are more threads than cores.
std::string hint_for(const CoreUse &use);

} // namespace apollo::runtime
