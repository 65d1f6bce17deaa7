// Finds where the user's code calls RAJA to run a loop.
#pragma once

#include "Discover/SourceLoop.h"

#include <optional>
#include <string>
#include <vector>

namespace apollo {

struct RajaCall {
  const clang::FunctionDecl *Callee;
  std::string EntryPoint;
  /// The first argument of its template. It may be a list of policies.
  clang::QualType Policy;
  LoopSite Site;
  /// Its RAJA::Name: empty if it has none, and nothing if only a run can tell.
  std::optional<std::string> Name;
  /// It is in a lambda that only another of RAJA's loops can call.
  bool IsEnclosed;
};

/// One for each instance of a template that has a call.
std::vector<RajaCall> findRajaCalls(const Libraries &Known);

} // namespace apollo
