// What a front end says about a loop, in terms that name no library.
#pragma once

#include "Support/HeldReducer.h"
#include "Support/Policy.h"

#include <string>
#include <vector>

namespace apollo {

/// What a loop promises, and what it has been promised. The iteration space is
/// a type in its Kernel.
struct LoopContract {
  /// The variants that it asks for. All but `Serial` promise independent
  /// iterations.
  Policy Runs = Policy::Serial;
  /// Iterations may share vector lanes even where the analysis cannot show it.
  bool AllowsLanes = false;
  /// Every launch has one iteration, so it cannot race.
  bool HasOneIteration = false;
  /// It means the host's copy even of data that the application has mapped.
  bool UsesHostData = false;
  /// If it is left as written, its plan is asked to fetch the data it touches.
  bool FetchesData = false;
  /// Each launch checks that its library has no callback installed, so the
  /// analysis may pass over the places that would call one.
  bool ChecksCallbacks = false;

  /// Its library guarantees the team, the chunks, thread-private state and the
  /// floating-point environment. So it is tuned only if its body cannot tell,
  /// and otherwise that library runs it as written. The rest need this.
  bool HasThreadGuarantees = false;
  /// A launch runs as written unless the functions of other files that it calls
  /// were found not to depend on the thread.
  bool ChecksCallees = false;
  /// Its schedule has one thread run certain iterations in order.
  bool PromisesOrder = false;
  /// Each thread gets one block of iterations. Where the blocks end is not
  /// promised, but programs have been known to count on it.
  bool HasStaticShares = false;
  /// Each thread runs a copy of the body, made by its copy constructor.
  bool CopiesBody = false;
  /// An iteration may store to that copy, as the front end has shown that no
  /// later one reads what it left.
  bool HasScratchSpace = false;
  /// Those in that copy.
  std::vector<HeldReducer> Reducers;

  /// Its own library runs it, on one thread.
  bool isOnlyDescribed() const { return Runs == Policy::Serial && FetchesData; }
};

/// How a loop was written. Only messages and listings use it.
struct LoopSpelling {
  std::string Library; ///< Empty for Apollo's own loops.
  std::string Call;    ///< Such as `forall`.
  std::string Policy;  ///< Empty if it has no single one.
  std::string Name;    ///< The user's label for it, if any.
};

} // namespace apollo
