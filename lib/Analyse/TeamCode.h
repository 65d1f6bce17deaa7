// Decides whether a function that every thread of a team runs may run once
// instead, with each loop that the team shares in it as a launch of its own.
//
//   const int m = n / 2; loop(m, [&](int i) { x[i] = m; });   // Passes.
//   ++entered; loop(...);                         // Would happen once.
//   double t; loop(n, [&](int i) { t = x[i]; y[i] = t; });
//                                                 // All would share `t`.
//
// Unlike a directive's loop (SetUp.h), such a loop has no list of variables. It
// may read whatever its thread has set up, but change none of it.
#pragma once

#include "Support/Refusal.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

#include <cstdint>
#include <optional>

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// What a function of the front end or its library means, where it is called.
enum class TeamCall : std::uint8_t {
  Other,
  /// It runs one iteration of a loop that the team shares.
  RunsIteration,
  /// It returns the index of such an iteration.
  PicksIndex,
  /// It returns what a loop has left behind in this thread.
  GivesLeftover,
  /// Its argument points to a thread's total or its team's memory, which only
  /// loops may use from then on.
  ReservesForLoops,
  // Members of a reducer, of which each thread has a copy.
  CopiesReducer,
  EndsReducer,
  UsesReducer,
};

struct TeamCode {
  /// Why it may not.
  std::optional<Refusal> Dependence;
  /// Outside its loops it reads more than its own memory and its first
  /// argument.
  bool ReadsSharedMemory = false;
  bool RunsCallbacks = false;
  /// The functions that run its loops' iterations.
  llvm::SetVector<const llvm::Function *> Iterations;
};

/// The function is left as it is.
TeamCode
examineTeamCode(llvm::Function &Team,
                llvm::function_ref<TeamCall(const llvm::Function &)> MeaningOf);

} // namespace apollo
