#include "FrontEnd/OpenMP/UninitialisedUses.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallString.h"

using namespace clang;

namespace apollo {

UninitialisedUses::UninitialisedUses(DiagnosticsEngine &Engine,
                                     bool ShowsWarnings)
    : Engine(Engine), Errors(*Engine.getClient()) {
  // With bodies skipped, other warnings may be false, and must stop nothing.
  Engine.setIgnoreAllWarnings(!ShowsWarnings);
  Engine.setErrorLimit(0);
  Engine.setErrorsAsFatal(false);
  Engine.setClient(this, /*ShouldOwnClient=*/false);
}

UninitialisedUses::~UninitialisedUses() {
  Engine.setClient(&Errors, /*ShouldOwnClient=*/false);
}

void UninitialisedUses::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                         const Diagnostic &Info) {
  const StringRef Option =
      // NOLINTNEXTLINE(readability-static-accessed-through-instance): LLVM 22
      Engine.getDiagnosticIDs()->getWarningOptionForDiag(Info.getID());
  if (Option.empty())
    return Errors.HandleDiagnostic(Level, Info);
  if (!Option.contains("uninitialized"))
    return;
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Uses.emplace_back(Info.getLocation(),
                    Message.str().split('\'').second.split('\'').first);
}

void UninitialisedUses::check(SourceRange Function, Reader &In) const {
  for (const auto &[At, Name] : Uses)
    if (In.Tokens.sources().isPointWithin(At, Function.getBegin(),
                                          Function.getEnd()) &&
        In.Tokens.mentions(In.Whole, Name))
      In.refuse(At, "tuning would hide Clang's warning about '" + Name + "'",
                "initialise that variable");
}

} // namespace apollo
