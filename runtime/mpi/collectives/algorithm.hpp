// The alternatives among which a plan chooses.
#pragma once

#include "mpi/collectives/schedule.hpp"
#include "mpi/tuning/subject.hpp"

#include <functional>

namespace apollo::mpi::detail::collectives {

/// Appends this rank's steps, for the counts that the operation then has.
using ScheduleBuilder = std::function<void(Schedule &)>;

struct Algorithm {
  std::string method;
  ScheduleBuilder build; ///< Empty for the MPI library's own.
  /// Its expected cost over a binomial tree's, but at least one.
  double cost = 1;
  /// With these ranks and sizes it does just what another does. It is there so
  /// that a name can be forced whatever they are.
  bool is_redundant = false;
  /// The KiB of a tree's segment, or the partners in a batch. Zero is all.
  int granularity = 0;
};

/// With more, `linear` could flood a rank with messages, and must be forced.
inline constexpr int max_ranks_for_linear = 256;

Alternative describe(const Algorithm &algorithm, int ranks);

/// The cost of an algorithm that sends so many messages one after another,
/// each with `piece` of the problem's `bytes`.
double cost_of_series(int messages, MPI_Count piece, MPI_Count bytes,
                      int ranks);

} // namespace apollo::mpi::detail::collectives
