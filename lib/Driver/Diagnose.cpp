#include "Driver/Diagnose.h"

#include "Discover/Identity.h"
#include "Discover/Places.h"
#include "Discover/SourceLoop.h"
#include "Emit/Report.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace apollo {
namespace {

using Level = DiagnosticsEngine::Level;

void report(DiagnosticsEngine &Diagnostics, Level Severity,
            SourceLocation Location, const Twine &Message) {
  Diagnostics.Report(Location, Diagnostics.getCustomDiagID(Severity, "%0"))
      << Message.str();
}

class Reporter {
public:
  Reporter(Devices Target, Remarks Shown, ASTContext &Context)
      : Target(Target), Shown(Shown), Context(Context) {}

  void visit(const KernelPlan &Plan) {
    if (Shown == Remarks::All) {
      at(Plan.Location, Level::Remark, headlineOf(Plan));
      for (const std::string &Line : detailsOf(Plan))
        at(Plan.Location, Level::Note, Line);
    }
    if (const std::string Condition = conditionOf(Plan);
        Shown == Remarks::Refusals && !Condition.empty())
      once(Plan.Location, Level::Remark,
           "this loop might not be tuned: " + Condition);
    for (const Refusal &Why : Plan.Refusals)
      refuse(Plan, Why);
    if (Plan.Contract.Runs == Policy::Gpu && Plan.Refusals.empty() &&
        Target == Devices::None)
      once(Plan.Location, Level::Warning,
           "this gpu_parallel_exec loop runs on host threads, because the file "
           "is compiled without an offload target");
  }

  void warn(const Warning &About) {
    once(About.Where, Level::Warning, About.Message);
  }

private:
  void refuse(const KernelPlan &Plan, const Refusal &Why) {
    Level Severity = Level::Remark;
    const char *Outcome = "this loop stays on the host: ";
    if (Plan.Contract.Runs == Policy::Gpu) {
      Severity = Level::Error;
      Outcome = "cannot offload this loop: ";
    } else if (!Plan.NotTuned.empty() && Shown != Remarks::None) {
      Outcome = "this loop is not tuned: ";
    } else if (Plan.Data.Race && !Plan.Contract.HasThreadGuarantees) {
      Severity = Level::Warning;
      Outcome = "this loop runs serially: ";
    } else if (Shown == Remarks::None ||
               (Shown == Remarks::Refusals && Target == Devices::None)) {
      return;
    }

    const Place &Where = Why.Stack.empty() ? Plan.Location : Why.Stack.front();
    if (!once(Where, Severity, Outcome + Why.Reason + "; " + Why.Fix,
              Plan.Location.str()) ||
        Why.Stack.empty())
      return;
    for (const Place &Caller : llvm::drop_begin(Why.Stack))
      at(Caller, Level::Note, "called from here");
    at(Plan.Location, Level::Note, "in this " + callOf(Plan));
  }

  /// The instantiations of a template would each say the same.
  bool once(const Place &Where, Level Severity, const std::string &Message,
            const std::string &Kernel = "") {
    // Clang does not apply -w to the diagnostics of a plugin.
    if (Severity == Level::Warning &&
        Context.getDiagnostics().getIgnoreAllWarnings())
      return false;
    if (!Reported.insert(Where.str() + Message + Kernel).second)
      return false;
    at(Where, Severity, Message);
    return true;
  }

  void at(const Place &Where, Level Severity, const Twine &Message) {
    const SourceLocation Location =
        locationOf(Where, Context.getSourceManager());
    report(
        Context.getDiagnostics(), Severity, Location,
        (Location.isValid() || Where.File.empty() ? "" : Where.str() + ": ") +
            Message);
  }

  Devices Target;
  Remarks Shown;
  ASTContext &Context;
  llvm::StringSet<> Reported;
};

} // namespace

void diagnose(const FilePlan &File, Remarks Shown, ASTContext &Context) {
  Reporter Out(File.Target, Shown, Context);
  for (const Warning &About : File.Warnings)
    Out.warn(About);
  for (const KernelPlan &Plan : listedOf(File.Kernels))
    Out.visit(Plan);
}

void checkPlansFit(const FilePlan &File, ArrayRef<Kernel> Kernels,
                   ASTContext &Context) {
  for (const Kernel &K : Kernels) {
    if (K.PlannedFingerprint == fingerprintOf(K, Context))
      continue;
    const auto Plan = llvm::find_if(File.Kernels, [&](const KernelPlan &Each) {
      return Each.Key == K.Key;
    });
    const SourceLocation Where =
        Plan != File.Kernels.end()
            ? locationOf(Plan->Location, Context.getSourceManager())
            : siteOf(K, [] { return std::optional<LoopSite>(); }).Location;
    report(Context.getDiagnostics(), Level::Error, Where,
           "this loop's body is not the one that was analysed; keep "
           "__COUNTER__ and the like out of its captures' types");
  }
}

void reportError(DiagnosticsEngine &Diagnostics, const Twine &Message) {
  report(Diagnostics, Level::Error, {}, Message);
}

} // namespace apollo
