#include "Lower/Lower.h"

#include "Lower/MarkModule.h"
#include "Support/Versions.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace apollo {
namespace {

thread_local bool Lowering = false;

/// For IR that is plain and easy to read. Only the code generator gets these:
/// macros such as __OPTIMIZE__ and precompiled headers may follow the user's.
CodeGenOptions forAnalysis(CodeGenOptions Options) {
  Options.OptimizationLevel = 2;
  Options.OptimizeSize = 0;
  Options.UnrollLoops = true;
  Options.setInlining(CodeGenOptions::NormalInlining);
  Options.setFramePointer(CodeGenOptions::FramePointerKind::None);
  Options.RelaxedAliasing = false;

  Options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  Options.DebugColumnInfo = true;
  Options.DebugPrefixMap.clear();
  Options.DebugCompilationDir = ".";
  Options.MacroDebugInfo = false;

  removeToolingCode(Options);
  Options.CoverageMapping = false;
  Options.InstrumentFunctions = false;
  Options.InstrumentFunctionsAfterInlining = false;
  Options.InstrumentFunctionEntryBare = false;
  Options.InstrumentForProfiling = false;
  Options.XRayInstrumentFunctions = false;
  return Options;
}

void removeRuntimeChecks(LangOptions &Language) {
  // The sanitizers that stay are passes, which do not run here. Code tests for
  // them with __has_feature.
  Language.Sanitize.Mask &=
      SanitizerKind::Address | SanitizerKind::Thread | SanitizerKind::Memory;
  Language.setStackProtector(LangOptions::SSPOff);
}

void removeOutputs(CompilerInvocation &Invocation) {
  Invocation.getDependencyOutputOpts() = {};
  Invocation.getHeaderSearchOpts().Verbose = false;
  Invocation.getCodeGenOpts().TimePasses = false;
  FrontendOptions &Frontend = Invocation.getFrontendOpts();
  Frontend.OutputFile.clear();
  Frontend.StatsFile.clear();
  Frontend.AddPluginActions.clear();
  Frontend.ShowStats = false;
  Frontend.DisableFree = false;
  DiagnosticOptions &Diagnostics = Invocation.getDiagnosticOpts();
  Diagnostics.IgnoreWarnings = true;
  Diagnostics.VerifyDiagnostics = false;
  Diagnostics.DiagnosticLogFile.clear();
  Diagnostics.DiagnosticSerializationFile.clear();
}

/// Each is named by its path.
std::vector<std::unique_ptr<llvm::MemoryBuffer>>
editedHeaders(const SourceManager &Sources) {
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Found;
  for (const auto &[File, Content] :
       llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
    if (const auto Text = Content->getBufferDataIfLoaded();
        Text && Content->BufferOverridden &&
        Sources.getFileEntryRefForID(Sources.getMainFileID()) != File)
      Found.push_back(llvm::MemoryBuffer::getMemBuffer(*Text, File.getName()));
  return Found;
}

SourceErrors errorsIn(const TextDiagnosticBuffer &Diagnostics,
                      const CompilerInstance &Nested) {
  SourceErrors Errors;
  Errors.Message = Diagnostics.err_begin()->second;
  for (const auto &Kind :
       {llvm::make_range(Diagnostics.err_begin(), Diagnostics.err_end()),
        llvm::make_range(Diagnostics.note_begin(), Diagnostics.note_end())})
    for (const SourceLocation At : llvm::make_first_range(Kind)) {
      if (At.isInvalid())
        continue;
      const SourceManager &Sources = Nested.getSourceManager();
      const SourceLocation InFile = Sources.getExpansionLoc(At);
      Errors.Places.emplace_back(Sources.getFilename(InFile),
                                 Sources.getFileOffset(InFile));
    }
  return Errors;
}

} // namespace

llvm::Error runNested(CompilerInstance &Outer, StringRef Source,
                      FrontendAction &Action) {
  const llvm::SaveAndRestore Guard(Lowering, true);
  auto Invocation = std::make_shared<CompilerInvocation>(Outer.getInvocation());
  removeOutputs(*Invocation);
  removeRuntimeChecks(Invocation->getLangOpts());

  const SourceManager &Sources = Outer.getSourceManager();
  const StringRef Name =
      Sources.getFileEntryRefForID(Sources.getMainFileID())->getName();
  auto &Inputs = Invocation->getFrontendOpts().Inputs;
  Inputs = {FrontendInputFile(Name, Inputs.front().getKind())};
  auto Buffers = editedHeaders(Sources);
  Buffers.push_back(llvm::MemoryBuffer::getMemBufferCopy(Source, Name));
  for (const auto &Buffer : Buffers)
    Invocation->getPreprocessorOpts().addRemappedFile(
        Buffer->getBufferIdentifier(), Buffer.get());
  Invocation->getPreprocessorOpts().RetainRemappedFileBuffers = true;

  TextDiagnosticBuffer Diagnostics;
  const auto Nested =
      createNestedCompiler(Outer, std::move(Invocation), Diagnostics);
  Nested->setVerboseOutputStream(llvm::nulls());
  Nested->ExecuteAction(Action);
  if (Diagnostics.err_begin() == Diagnostics.err_end())
    return llvm::Error::success();
  return llvm::make_error<SourceErrors>(errorsIn(Diagnostics, *Nested));
}

namespace {

class LowerAction : public ASTFrontendAction {
public:
  using Callback =
      llvm::function_ref<void(CompilerInstance &, CodeGenerator &)>;

  LowerAction(Consumers Observers, Callback Use)
      : Observers(std::move(Observers)), Use(Use) {
    // The real compile reports what the back end has to say.
    Context.setDiagnosticHandlerCallBack(
        [](const llvm::DiagnosticInfo *, void *) {});
  }

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Options = forAnalysis(Compiler.getCodeGenOpts());
    std::unique_ptr<CodeGenerator> Created(CreateLLVMCodeGen(
        Compiler.getDiagnostics(), File, &Compiler.getVirtualFileSystem(),
        Compiler.getHeaderSearchOpts(), Compiler.getPreprocessorOpts(), Options,
        Context));
    Generator = Created.get();
    return withKeys(std::move(Observers), std::move(Created));
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred())
      return;
    markModule(*Generator, getCompilerInstance().getASTContext());
    Use(getCompilerInstance(), *Generator);
  }

  Consumers Observers;
  Callback Use;
  CodeGenOptions Options;
  llvm::LLVMContext Context;
  CodeGenerator *Generator = nullptr;
};

} // namespace

llvm::Error
lower(CompilerInstance &Outer, StringRef Source, Consumers Observers,
      llvm::function_ref<void(CompilerInstance &, CodeGenerator &)> Use) {
  LowerAction Action(std::move(Observers), Use);
  return runNested(Outer, Source, Action);
}

bool isLowering() { return Lowering; }

} // namespace apollo
