#include "Driver/Transform.h"

#include "Discover/Kernels.h"
#include "Discover/Keys.h"
#include "Driver/DeviceCheck.h"
#include "Driver/Diagnose.h"
#include "Driver/HostResults.h"
#include "Driver/Translate.h"
#include "Emit/Appendix.h"
#include "Lower/Edits.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace apollo {
namespace {

FileEntryRef mainFile(const SourceManager &Sources) {
  return *Sources.getFileEntryRefForID(Sources.getMainFileID());
}

llvm::Error save(StringRef Rewritten, StringRef Original, StringRef Wanted) {
  SmallString<128> Path(Wanted);
  if (Wanted.empty() || llvm::sys::fs::is_directory(Wanted))
    llvm::sys::path::append(Path,
                            llvm::sys::path::stem(Original) + ".apollo.cpp");
  if (llvm::sys::fs::equivalent(Path, Original))
    return llvm::createStringError("'" + Path + "' is the source file itself");
  return llvm::writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Rewritten;
    return llvm::Error::success();
  });
}

/// Each device pass opens the source again, which a pipe does not allow.
bool offloadsFromPipe(const CompilerInstance &Compiler, const FilePlan &File) {
  const FrontendOptions &Frontend = Compiler.getFrontendOpts();
  return devicesOf(Compiler) != Devices::None &&
         Frontend.ProgramAction != frontend::ParseSyntaxOnly &&
         !llvm::sys::fs::is_regular_file(Frontend.Inputs.front().getFile()) &&
         llvm::any_of(File.Kernels,
                      [](const KernelPlan &Plan) { return Plan.Has.Offload; });
}

FrontEnds frontEndsFor(const Request &Wanted) {
  const bool WritesSource =
      Wanted.User.SaveTo || (Wanted.Done && Wanted.Diagnoses);
  return Wanted.CreateFrontEnds({Wanted.User.TunesOpenMP, !WritesSource});
}

class HostPass : public ASTConsumer {
public:
  HostPass(CompilerInstance &Compiler, Request Asked, FrontEnds Used)
      : Wanted(std::move(Asked)), All(std::move(Used)) {
    SourceManager &Sources = Compiler.getSourceManager();
    if (llvm::Error Failure =
            translate(Compiler, All, Wanted.Target, Wanted.User.Filter)
                .moveInto(Result)) {
      Problem = llvm::toString(std::move(Failure));
      return;
    }
    if (offloadsFromPipe(Compiler, Result.File)) {
      reportError(Compiler.getDiagnostics(),
                  "kernels cannot be offloaded from standard input or a pipe; "
                  "compile a file, or compile without an offload target");
      Result = {};
    }
    if (Wanted.User.SaveTo || Wanted.Done)
      Original = Sources.getBufferData(Sources.getMainFileID());
    if (Result.Appendix.empty())
      return;
    appendToMainFile(
        Sources, Result.Appendix +
                     (devicesOf(Compiler) == Devices::None
                          ? ""
                          : embedForDevicePasses(Result, Wanted.User.Shown !=
                                                             Remarks::None)));
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
    if (Diagnostics.hasUncompilableErrorOccurred())
      return;
    if (Problem)
      return reportError(Diagnostics,
                         "Apollo cannot analyse this file: " + *Problem);
    std::vector<Kernel> Kernels;
    if (!Result.Appendix.empty()) {
      const Libraries Known = librariesOf(All, Context);
      Kernels = findKernels(Known);
      checkPlansFit(Result.File, Kernels, Context);
      for (const auto &Each : All)
        Each->editAST(Known, Kernels);
    }
    if (Wanted.Diagnoses)
      diagnose(Result.File, Wanted.User.Shown, Context);
    if (Diagnostics.hasErrorOccurred())
      return;
    if (!Wanted.User.SaveTo && !Wanted.Done)
      return;

    const SourceManager &Sources = Context.getSourceManager();
    if (Wanted.Diagnoses)
      for (const auto &[Path, Text] : Result.Edits)
        if (Sources.getFileManager().getOptionalFileRef(Path) !=
            mainFile(Sources))
          return reportError(Diagnostics,
                             "a rewritten file cannot hold the edits to '" +
                                 Path + "'; compile it with the plugin");
    std::map<std::uint64_t, std::uint64_t> KeysByOrdinal;
    for (const Kernel &K : Kernels)
      KeysByOrdinal[K.Ordinal] = K.Key;
    const StringRef Name = mainFile(Sources).getName();
    std::string Rewritten = standaloneSource(Name, Original, Result.File,
                                             Result.Appendix, KeysByOrdinal);
    if (Wanted.User.SaveTo)
      if (llvm::Error Failure = save(Rewritten, Name, *Wanted.User.SaveTo))
        reportError(Diagnostics, "cannot save the rewritten source: " +
                                     llvm::toString(std::move(Failure)));
    if (Wanted.Done)
      Wanted.Done(std::move(Result.File), std::move(Rewritten));
  }

private:
  Request Wanted;
  FrontEnds All;
  Translation Result;
  std::string Original;
  std::optional<std::string> Problem;
};

class DevicePass : public ASTConsumer {
public:
  DevicePass(CompilerInstance &Compiler, FrontEnds Used)
      : Compiler(Compiler), All(std::move(Used)) {
    // The host pass has shown them all.
    Compiler.getDiagnostics().setIgnoreAllWarnings(true);
    const std::string &HostIR = Compiler.getLangOpts().OMPHostIRFile;
    if (HostIR.empty())
      return;
    llvm::Error Failure = readFromHostPass(HostIR).moveInto(FromHost);
    if (!Failure)
      Failure = applyEdits(Compiler.getSourceManager(), FromHost.Edits);
    if (Failure)
      reportError(Compiler.getDiagnostics(),
                  "Apollo cannot read the host's IR: " +
                      llvm::toString(std::move(Failure)));
    else if (!FromHost.Appendix.empty())
      appendToMainFile(Compiler.getSourceManager(), FromHost.Appendix);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (!FromHost.Kernels.empty() &&
        !Context.getDiagnostics().hasErrorOccurred())
      checkDeviceSeesSameCode(FromHost, findKernels(librariesOf(All, Context)),
                              Compiler);
  }

private:
  CompilerInstance &Compiler;
  FrontEnds All;
  HostResults FromHost;
};

} // namespace

Devices devicesOf(const CompilerInstance &Compiler) {
  const auto &Triples = Compiler.getLangOpts().OMPTargetTriples;
  if (Triples.empty())
    return Devices::None;
  return llvm::any_of(
             Triples,
             [](const llvm::Triple &T) { return T.isNVPTX() || T.isAMDGPU(); })
             ? Devices::Gpu
             : Devices::HostOnly;
}

std::unique_ptr<ASTConsumer> transformMainFile(CompilerInstance &Compiler,
                                               Request Wanted) {
  const bool IsDevice = Compiler.getLangOpts().OpenMPIsTargetDevice;
  FrontEnds All = frontEndsFor(Wanted);
  Consumers Observers =
      observersOf(All, IsDevice ? Compile::Device : Compile::Host);
  if (IsDevice)
    return withKeys(std::move(Observers),
                    std::make_unique<DevicePass>(Compiler, std::move(All)));
  return withKeys(
      std::move(Observers),
      std::make_unique<HostPass>(Compiler, std::move(Wanted), std::move(All)));
}

} // namespace apollo
