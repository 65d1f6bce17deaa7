// Reaches every job of a compile. Clang runs an ordinary plugin only where it
// builds an AST: not for -E or -M, nor in the job that optimises the host's
// code and embeds the device's.
// So this one replaces the job's action, and then runs that action itself.
#include "DeviceObjects.h"
#include "PluginFile.h"

#include "Driver/Diagnose.h"
#include "Optimise/Pipeline.h"
#include "Support/Versions.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace apollo {
namespace {

bool IsRestoringAction = false;

/// Clang has overwritten it, but has kept the job's arguments.
bool restoreAction(CompilerInstance &Compiler) {
  DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
  std::vector<const char *> Arguments;
  for (const std::string &Argument : Compiler.getCodeGenOpts().CommandLineArgs)
    Arguments.push_back(Argument.c_str());
  if (Arguments.empty()) {
    reportError(Diagnostics, "Apollo cannot read this job's arguments; remove "
                             "-gno-codeview-command-line");
    return false;
  }
  CompilerInvocation Asked;
  Diagnostics.setSuppressAllDiagnostics(true);
  CompilerInvocation::CreateFromArgs(Asked, Arguments, Diagnostics);
  Diagnostics.setSuppressAllDiagnostics(false);

  FrontendOptions &Frontend = Compiler.getFrontendOpts();
  Frontend.ProgramAction = Asked.getFrontendOpts().ProgramAction;
  Frontend.ActionName = Asked.getFrontendOpts().ActionName;
  // Another plugin may replace the action too.
  const llvm::SaveAndRestore Restoring(IsRestoringAction, true);
  Compiler.LoadRequestedPlugins();
  return true;
}

/// Then Clang extends its optimiser through llvmGetPassPluginInfo.
bool isPassPluginToo(const CompilerInstance &Compiler) {
  return llvm::any_of(
      Compiler.getCodeGenOpts().PassPlugins, [](StringRef Path) {
        return llvm::sys::path::filename(Path) == "libapollo-clang.so";
      });
}

class Job : public PluginASTAction {
  ActionType getActionType() override {
    return IsRestoringAction ? CmdlineAfterMainAction : ReplaceAction;
  }

  bool ParseArgs(const CompilerInstance &Given,
                 const std::vector<std::string> & /*Arguments*/) override {
    auto &Compiler = const_cast<CompilerInstance &>(Given);
    if (restoreAction(Compiler))
      Action = CreateFrontendAction(Compiler);
    return Action != nullptr;
  }

  bool PrepareToExecuteAction(CompilerInstance &Compiler) override {
    if (const auto Plugin = pathOfLoadedPlugin())
      Compiler.getDependencyOutputOpts().ExtraDeps.emplace_back(
          *Plugin, EDK_DepFileEntry);
    if (!isPassPluginToo(Compiler))
      Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
          extendOptimiser);
    return Action->PrepareToExecute(Compiler);
  }

  /// Does the whole job. Clang judges it by its diagnostics alone.
  bool BeginInvocation(CompilerInstance &Compiler) override {
    std::list<llvm::FileRemover> Copies;
    for (std::string &Path : Compiler.getCodeGenOpts().OffloadObjects)
      if (llvm::Error Failure = removeCpuNames(Path, Copies))
        reportError(Compiler.getDiagnostics(),
                    "Apollo cannot prepare the device code: " +
                        llvm::toString(std::move(Failure)));

    if (!Action->BeginSourceFile(Compiler, getCurrentInput()))
      return false;
    if (Compiler.getFrontendOpts().ProgramAction ==
            frontend::PrintPreprocessedInput &&
        !Compiler.getLangOpts().AsmPreprocessor) {
      Preprocessor &Source = Compiler.getPreprocessor();
      Source.setPredefines(Source.getPredefines() + lineMarkersForPlugin());
    }
    llvm::consumeError(Action->Execute()); // As Clang does.
    Action->EndSourceFile();
    return false;
  }

  std::unique_ptr<ASTConsumer>
  CreateASTConsumer(CompilerInstance & /*Compiler*/,
                    StringRef /*File*/) override {
    return nullptr;
  }

  std::unique_ptr<FrontendAction> Action;
};

const FrontendPluginRegistry::Add<Job>
    JobRegistration("apollo_job", "prepare each job of a compile for Apollo");

} // namespace
} // namespace apollo

/// For -fpass-plugin, which gives a rewritten file the optimiser's part alone.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "apollo", LLVM_VERSION_STRING,
          apollo::extendOptimiser};
}
