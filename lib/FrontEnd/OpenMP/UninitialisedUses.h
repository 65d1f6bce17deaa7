// Clang takes a variable that a lambda captures to be initialised. So an edit
// would hide its warning about `double sum;` before `reduction(+ : sum)`.
#pragma once

#include "FrontEnd/OpenMP/Reader.h"

#include "clang/Basic/Diagnostic.h"

namespace apollo {

/// While it lives, it takes all warnings from the engine, and keeps those.
class UninitialisedUses : public clang::DiagnosticConsumer {
public:
  UninitialisedUses(clang::DiagnosticsEngine &Engine, bool ShowsWarnings);
  ~UninitialisedUses() override;

  /// Refuses a construct if it names a variable that its function is warned of.
  void check(clang::SourceRange Function, Reader &In) const;

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  clang::DiagnosticsEngine &Engine;
  clang::DiagnosticConsumer &Errors;
  std::vector<std::pair<clang::SourceLocation, std::string>> Uses;
};

} // namespace apollo
