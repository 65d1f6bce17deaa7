#include "FrontEnd/Raja/EntryPoints.h"

#include "Discover/Lookup.h"

using namespace clang;

namespace apollo {

std::vector<NamedDecl *> entryPointsIn(ASTContext &Context) {
  std::vector<NamedDecl *> Found;
  if (const NamespaceDecl *Raja = namespaceAt("RAJA", Context))
    for (const StringRef Name : RajaEntryPoints)
      llvm::append_range(Found, Raja->lookup(&Context.Idents.get(Name)));
  return Found;
}

std::vector<FunctionDecl *> instancesOf(NamedDecl &Entry) {
  std::vector<FunctionDecl *> Found;
  const auto Add = [&](FunctionDecl *Instance) {
    if (FunctionDecl *Definition = Instance->getDefinition())
      Found.push_back(Definition);
  };
  if (auto *Function = dyn_cast<FunctionTemplateDecl>(&Entry))
    llvm::for_each(Function->specializations(), Add);
  if (auto *Class = dyn_cast<ClassTemplateDecl>(&Entry))
    for (const ClassTemplateSpecializationDecl *Instance :
         Class->specializations())
      for (CXXMethodDecl *Method : Instance->methods())
        if (Method->getNameAsString() == "run")
          Add(Method);
  return Found;
}

StringRef outermostNamespaceOf(const Decl &Declared) {
  StringRef Outermost;
  for (const DeclContext *Scope = Declared.getDeclContext(); Scope != nullptr;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Namespace->getName();
  return Outermost;
}

} // namespace apollo
