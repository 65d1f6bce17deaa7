#include "profile/hints.hpp"

#include "store/figures.hpp"
#include "support/containers.hpp"
#include "support/launcher.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>

namespace apollo::runtime {
namespace {

constexpr double least_share_for_hints = 0.05;

constexpr const char *failed_at_launch =
    "a launch cannot be tuned if it has floating-point traps, a team of one "
    "thread, "
    "a RAJA plugin, overlapping arrays under a chunked schedule, an irregular "
    "count, or few iterations for the array that it reduces";

std::string counted(int count, const char *noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

} // namespace

std::vector<std::string>
hints_for(const LoopProfile &loop, double share,
          const std::vector<const CensusEntry *> &own) {
  std::vector<std::string> hints;
  const auto add = [&](const char *what, const std::string &why) {
    const std::string hint = loop.place() + " takes " +
                             formatted("%.0f%%", 100 * share) +
                             " of the run and " + what + ": " + why;
    if (share >= least_share_for_hints && !why.empty() &&
        !contains(hints, hint))
      hints.push_back(hint);
  };
  for (const CensusEntry *entry : own) {
    if (!loop.is_as_written()) {
      add("is not vectorised", entry->why_scalar);
      add("is not offloaded", entry->why_on_host);
    } else if (entry->is_tuned) {
      add("ran as written", failed_at_launch);
    } else {
      add("is left as written", entry->why_left);
    }
  }
  return hints;
}

CoreUse CoreUse::of_process() {
  return {runtime::ranks_on_node(), omp_get_max_threads(), omp_get_num_procs(),
          static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN))};
}

std::string hint_for(const CoreUse &use) {
  const auto [ranks, threads, own_cores, cores] = use;
  const int fitting = std::min(own_cores, cores / std::max(ranks, 1));
  if (threads <= fitting)
    return "";
  const std::string fix =
      fitting == 0 ? "start fewer ranks on each node"
                   : "set OMP_NUM_THREADS=" + std::to_string(fitting);
  if (ranks > 1 && ranks * threads > cores)
    return counted(ranks, "rank") + " of " + counted(threads, "thread") +
           " exceed this node's " + counted(cores, "core") + "; " + fix;
  return counted(threads, "thread") + " exceed the " +
         counted(own_cores, "core") + " that this process may use; " + fix +
         (own_cores < cores ? ", or bind it to more cores" : "");
}

} // namespace apollo::runtime
