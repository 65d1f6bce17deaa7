#include "FrontEnd/Raja/PluginCalls.h"

#include "Discover/Lookup.h"
#include "FrontEnd/Raja/EntryPoints.h"
#include "IR/Marks.h"

#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace apollo {
namespace {

/// Null unless the statement declares just one.
VarDecl *variableOf(Stmt &Statement) {
  auto *Declaration = dyn_cast<DeclStmt>(&Statement);
  return Declaration != nullptr && Declaration->isSingleDecl()
             ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
             : nullptr;
}

bool isForPlugins(Stmt &Statement) {
  if (const auto *Call = dyn_cast<CallExpr>(&Statement))
    return Call->getDirectCallee() != nullptr &&
           StringRef(Call->getDirectCallee()->getNameAsString())
               .ends_with("Plugins");
  const VarDecl *Local = variableOf(Statement);
  const CXXRecordDecl *Class =
      Local != nullptr ? Local->getType()->getAsCXXRecordDecl() : nullptr;
  return Class != nullptr && (Class->getName() == "PluginContext" ||
                              Local->getName() == "kernel_name");
}

struct PluginCode {
  void find(Stmt &Code) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&Code))
      IsNeeded |= Variables.contains(Name->getDecl());
    for (Stmt *&Child : Code.children()) {
      if (Child == nullptr)
        continue;
      if (!isa<CompoundStmt>(Code) || !isForPlugins(*Child)) {
        find(*Child);
        continue;
      }
      Places.push_back(&Child);
      Variables.insert(variableOf(*Child));
    }
  }

  SmallVector<Stmt **> Places;
  llvm::SmallPtrSet<const ValueDecl *, 4> Variables;
  /// Other code uses one of the variables.
  bool IsNeeded = false;
};

/// These return a copy of an empty static object, whose guard a device lacks.
void makeStaticsLocal(ASTContext &Context) {
  const auto *Host =
      lookUp<CXXRecordDecl>(namespaceAt("camp::resources", Context), "Host");
  for (const FunctionDecl *Function :
       {lookUp<FunctionDecl>(Host, "get_default"),
        lookUp<FunctionDecl>(namespaceAt("RAJA::expt", Context),
                             "get_empty_forall_param_pack")}) {
    if (Function == nullptr || !Function->hasBody() ||
        !Function->getReturnType()->isRecordType() ||
        !Context.getTypeSizeInChars(Function->getReturnType()).isOne())
      continue;
    for (Stmt *Statement : Function->getBody()->children())
      if (VarDecl *Local = variableOf(*Statement))
        Local->setStorageClass(SC_None);
  }
}

std::vector<FunctionDecl *> callersOfPlugins(ASTContext &Context) {
  std::vector<FunctionDecl *> Found;
  for (NamedDecl *Entry : entryPointsIn(Context))
    if (const StringRef Name = Entry->getName(); Name.contains("forall") ||
                                                 Name.starts_with("kernel") ||
                                                 Name == "launch")
      llvm::append_range(Found, instancesOf(*Entry));
  return Found;
}

} // namespace

void removePluginCalls(ASTContext &Context) {
  makeStaticsLocal(Context);
  for (const FunctionDecl *Instance : callersOfPlugins(Context)) {
    PluginCode Found;
    Found.find(*Instance->getBody());
    if (!Found.IsNeeded)
      for (Stmt **Place : Found.Places)
        *Place = new (Context) NullStmt((*Place)->getBeginLoc());
  }
}

void markPluginCalls(CodeGenerator &Generator, ASTContext &Context) {
  llvm::Module &M = *Generator.GetModule();
  // Messages show this name.
  auto *Mark = cast<llvm::Function>(
      M.getOrInsertFunction("RAJA::util::callPreLaunchPlugins",
                            llvm::Type::getVoidTy(M.getContext()))
          .getCallee());
  Mark->addFnAttr(CallbacksMark);
  Mark->setOnlyAccessesInaccessibleMemory();
  Mark->setDoesNotThrow();
  for (const FunctionDecl *Instance : callersOfPlugins(Context))
    if (llvm::Function *Code =
            M.getFunction(Generator.GetMangledName(Instance));
        Code != nullptr && !Code->isDeclaration())
      llvm::IRBuilder<>(&Code->getEntryBlock().back()).CreateCall(Mark);
}

} // namespace apollo
