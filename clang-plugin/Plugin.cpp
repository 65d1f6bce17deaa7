// clang++ -fplugin=apollo
#include "Driver/Diagnose.h"
#include "Driver/Transform.h"
#include "Lower/Lower.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace apollo {
namespace {

/// Headers, precompiled or not, get their plans in the files that use them.
bool compilesCxxSource(const CompilerInstance &Compiler) {
  const FrontendOptions &Frontend = Compiler.getFrontendOpts();
  return Compiler.getLangOpts().CPlusPlus17 && Frontend.Inputs.size() == 1 &&
         Frontend.Inputs.front().getKind().getFormat() == InputKind::Source &&
         llvm::is_contained({frontend::EmitAssembly, frontend::EmitBC,
                             frontend::EmitCodeGenOnly, frontend::EmitLLVM,
                             frontend::EmitLLVMOnly, frontend::EmitObj,
                             frontend::ParseSyntaxOnly},
                            Frontend.ProgramAction);
}

class Plugin : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    if (isLowering() || !compilesCxxSource(Compiler))
      return false;
    // Options concern the host pass, which also reports the bad ones.
    if (Compiler.getLangOpts().OpenMPIsTargetDevice)
      return true;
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
    Wanted.Target = devicesOf(Compiler);
    return transformMainFile(Compiler, Wanted);
  }

  Request Wanted;
};

const FrontendPluginRegistry::Add<Plugin>
    Registration("apollo", "offload and tune forall loops");

} // namespace
} // namespace apollo
