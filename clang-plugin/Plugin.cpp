// clang++ -fplugin=apollo
#include "Driver/Diagnose.h"
#include "Driver/Transform.h"
#include "Lower/Lower.h"
#include "Support/Versions.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace apollo {
namespace {

/// Generated code counts on copy elision, which C++17 guarantees.
bool isModernEnough(const LangOptions &Dialect) {
  return Dialect.CPlusPlus17 ||
         (Dialect.CPlusPlus14 && Dialect.ElideConstructors);
}

/// Headers, precompiled or not, get their plans in the files that use them.
bool compilesCxxSource(const CompilerInstance &Compiler) {
  const FrontendOptions &Frontend = Compiler.getFrontendOpts();
  return isModernEnough(Compiler.getLangOpts()) &&
         Frontend.Inputs.size() == 1 &&
         Frontend.Inputs.front().getKind().getFormat() == InputKind::Source &&
         llvm::is_contained({frontend::EmitAssembly, frontend::EmitBC,
                             frontend::EmitCodeGenOnly, frontend::EmitLLVM,
                             frontend::EmitLLVMOnly, frontend::EmitObj,
                             frontend::ParseSyntaxOnly},
                            Frontend.ProgramAction);
}

/// A program with no header of Apollo's has nothing else to tell its user.
void remarkOnOldLanguage(const CompilerInstance &Compiler,
                         ArrayRef<std::string> Arguments) {
  const LangOptions &Dialect = Compiler.getLangOpts();
  DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
  if (!isModernEnough(Dialect) && !Dialect.OpenMPIsTargetDevice &&
      !Dialect.AsmPreprocessor && llvm::is_contained(Arguments, "openmp") &&
      !llvm::is_contained(Arguments, "remarks=none") &&
      Compiler.getFrontendOpts().Inputs.front().getKind().getLanguage() !=
          Language::LLVM_IR)
    Diagnostics.Report(Diagnostics.getCustomDiagID(
        DiagnosticsEngine::Remark,
        "Apollo tunes OpenMP loops only in C++17 and later, or in C++14 "
        "without -fno-elide-constructors"));
}

bool precompilesHeader(const CompilerInstance &Compiler) {
  return Compiler.getFrontendOpts().ProgramAction == frontend::GeneratePCH;
}

/// A device pass cannot load the host's precompiled header, and all passes must
/// see the same. So they read its source, which Clang's predefines name
/// already.
void replacePrecompiledHeader(CompilerInstance &Compiler) {
  PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  if (Options.ImplicitPCHInclude.empty())
    return;
  const std::string Source = ASTReader::getOriginalSourceFile(
      Options.ImplicitPCHInclude, Compiler.getFileManager(),
      Compiler.getPCHContainerReader(), Compiler.getDiagnostics());
  if (Source.empty()) // It has said why.
    return;
  Options.ImplicitPCHInclude.clear();
  // For the nested compiles, which make their own predefines.
  Options.Includes.insert(Options.Includes.begin(), Source);
}

class Plugin : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    if (precompilesHeader(Compiler))
      return true;
    if (isLowering())
      return false;
    if (!compilesCxxSource(Compiler)) {
      remarkOnOldLanguage(Compiler, Arguments);
      return false;
    }
    // Options concern the host pass, which also reports the bad ones.
    if (Compiler.getLangOpts().OpenMPIsTargetDevice)
      return true;
    if (!OffloadsToGpus && devicesOf(Compiler) == Devices::Gpu) {
      reportError(
          Compiler.getDiagnostics(),
          "Apollo does not offload to GPUs with LLVM " LLVM_VERSION_STRING
          "; build it for LLVM 19, or use the offload target none or host");
      return false;
    }
    for (const std::string &Argument : Arguments) {
      if (llvm::Error Problem = parseOption(Argument, Wanted.User)) {
        reportError(Compiler.getDiagnostics(),
                    llvm::toString(std::move(Problem)));
        return false;
      }
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    if (precompilesHeader(Compiler)) {
      // Or its loops would be instantiated before they have plans.
      Compiler.getLangOpts().PCHInstantiateTemplates = false;
      return std::make_unique<ASTConsumer>();
    }
    Wanted.Target = devicesOf(Compiler);
    if (Wanted.Target != Devices::None ||
        Compiler.getLangOpts().OpenMPIsTargetDevice)
      replacePrecompiledHeader(Compiler);
    return transformMainFile(Compiler, Wanted);
  }

  Request Wanted;
};

const FrontendPluginRegistry::Add<Plugin>
    Registration("apollo", "offload and tune forall loops");

} // namespace
} // namespace apollo
