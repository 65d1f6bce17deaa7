// Decides whether the code around a team's loops may run once, and not once in
// each thread. That is their bounds, and what a parallel region holds besides.
//
//   for (i = 0; i < omp_get_num_threads(); ++i)  // Differs outside the team.
//   ++entered;                                   // Would happen once.
//   double *scratch = new double[n];             // All threads would share it.
#pragma once

#include "Support/Refusal.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <optional>

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// What a front end's own function means, where the set-up calls it.
enum class SetUpCall : std::uint8_t {
  Other,
  /// What comes before it is evaluated by one thread anyway.
  StartsTeam,
  EndsTeam,
  /// It runs a loop, whose bounds its second argument points to.
  RunsLoop,
  // These give a loop the variable that their last argument points to.
  SharesVariable,
  CopiesVariable,
  /// Likewise, with the block of memory that it owns.
  CopiesVector,
};

using SetUpCalls = llvm::function_ref<SetUpCall(const llvm::Function &)>;

/// The function is left as it is.
std::optional<Refusal> findSetUpDependence(llvm::Function &SetUp,
                                           SetUpCalls MeaningOf);

} // namespace apollo
