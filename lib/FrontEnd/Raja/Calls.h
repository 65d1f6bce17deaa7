// Finds where the user's code calls RAJA to run a loop.
#pragma once

#include "Discover/SourceLoop.h"

#include <optional>
#include <string>
#include <vector>

namespace apollo {

/// What an instance of one of RAJA's entry points was made for.
struct RajaLoop {
  explicit RajaLoop(const clang::FunctionDecl &Entry);

  std::string EntryPoint;
  /// Both are null unless it is a kind of forall. A dynamic_forall has no one
  /// policy.
  clang::QualType Policy;
  clang::QualType Body;
};

struct RajaCall : RajaLoop {
  using RajaLoop::RajaLoop;

  LoopSite Site;
  /// Its RAJA::Name: empty if it has none, and nothing if only a run can tell.
  std::optional<std::string> Name;
};

/// One for each instance of a template that has a call.
std::vector<RajaCall> findRajaCalls(const Libraries &Known);

} // namespace apollo
