#include "FrontEnd/Raja/Reach.h"

#include "Discover/Lookup.h"
#include "FrontEnd/Raja/EntryPoints.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace apollo {

const Kernel *kernelOf(QualType Loop, ArrayRef<Kernel> Kernels) {
  const auto *Instance =
      instanceOf("apollo::detail::Loop", Loop->getAsCXXRecordDecl());
  if (Instance == nullptr)
    return nullptr;
  const TemplateArgumentList &Parts = Instance->getTemplateArgs();
  const auto *Found = llvm::find_if(Kernels, [&](const Kernel &K) {
    return K.PolicyTag == Parts[0].getAsType()->getAsCXXRecordDecl() &&
           K.Index == Parts[1].getAsType() && K.Body == Parts[2].getAsType();
  });
  return Found != Kernels.end() ? Found : nullptr;
}

void RajaReach::add(const ValueDecl &Named, Uses &Found) const {
  const StringRef Library = outermostNamespaceOf(Named);
  if (!llvm::is_contained({"RAJA", "apollo", "camp", "std"}, Library) ||
      (Library != "camp" && Known.isUserCode(Named.getLocation())))
    return;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Named.getDeclContext())) {
    Found.KeepsData |=
        isa<CXXConstructorDecl>(Named) && Class->getName() == "HostData";
    if (const auto *Launcher = dyn_cast<ClassTemplateSpecializationDecl>(Class);
        Launcher != nullptr && Library == "apollo" &&
        llvm::is_contained({"Probed", "Planned"}, Class->getName())) {
      if (const Kernel *K =
              kernelOf(Launcher->getTemplateArgs()[0].getAsType(), Kernels))
        Found.Kernels.insert(K);
      return;
    }
  }
  if (const auto *Function = dyn_cast<FunctionDecl>(&Named))
    if (const FunctionDecl *Definition = Function->getDefinition())
      Found.Callees.insert(Definition);
}

void RajaReach::add(const Stmt *Code, Uses &Found) const {
  if (Code == nullptr)
    return;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Code))
    add(*Name->getDecl(), Found);
  else if (const auto *Member = dyn_cast<MemberExpr>(Code))
    add(*Member->getMemberDecl(), Found);
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(Code))
    add(*Made->getConstructor(), Found);
  else if (const auto *Region = dyn_cast<CapturedStmt>(Code))
    add(Region->getCapturedStmt(), Found);
  // A lambda's body is a function of its own.
  if (!isa<LambdaExpr>(Code))
    for (const Stmt *Child : Code->children())
      add(Child, Found);
}

Reached RajaReach::from(const FunctionDecl &Entry) {
  Reached All;
  llvm::SetVector<const FunctionDecl *> Functions;
  Functions.insert(&Entry);
  for (std::size_t Next = 0; Next < Functions.size(); ++Next) {
    const auto [Own, IsNew] = ByFunction.try_emplace(Functions[Next]);
    Uses &Found = Own->second;
    if (IsNew)
      add(Functions[Next]->getBody(), Found);
    Functions.insert(Found.Callees.begin(), Found.Callees.end());
    All.Kernels.insert(Found.Kernels.begin(), Found.Kernels.end());
    All.KeepsData |= Found.KeepsData;
  }
  return All;
}

} // namespace apollo
