#include "FrontEnd/Raja/ResidencyGuards.h"

#include "Discover/Lookup.h"
#include "FrontEnd/Raja/EntryPoints.h"
#include "FrontEnd/Raja/Loops.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace apollo {
namespace {

void addGuard(FunctionDecl &Function, const VarDecl &Prototype) {
  FunctionDecl *Definition = Function.getDefinition();
  if (Definition == nullptr)
    return;
  ASTContext &Context = Function.getASTContext();
  Stmt *Body = Definition->getBody();
  const SourceLocation At = Body->getBeginLoc();
  auto *Guard = VarDecl::Create(Context, Definition, At, At,
                                Prototype.getIdentifier(), Prototype.getType(),
                                Prototype.getTypeSourceInfo(), SC_None);
  Guard->setImplicit();
  Guard->setInit(CXXConstructExpr::Create(
      Context, Prototype.getType(), At,
      cast<CXXConstructExpr>(Prototype.getInit())->getConstructor(),
      /*Elidable=*/false, {}, /*HadMultipleCandidates=*/false,
      /*ListInitialization=*/false, /*StdInitListInitialization=*/false,
      /*ZeroInitialization=*/false, CXXConstructionKind::Complete, {}));
  const std::array<Stmt *, 2> Statements{
      new (Context) DeclStmt(DeclGroupRef(Guard), At, At), Body};
  Definition->setBody(
      CompoundStmt::Create(Context, Statements, {}, At, Body->getEndLoc()));
}

/// `forall<Policy>(...)` only calls `forall(Policy(), ...)`, and a
/// dynamic_forall only calls those.
bool onlyForwards(const FunctionTemplateDecl &Entry) {
  return Entry.getName().contains("forall") &&
         !Entry.getDeclContext()->isInlineNamespace();
}

std::vector<FunctionDecl *> instancesOf(NamedDecl &Entry) {
  std::vector<FunctionDecl *> Found;
  if (auto *Function = dyn_cast<FunctionTemplateDecl>(&Entry);
      Function != nullptr && !onlyForwards(*Function))
    llvm::append_range(Found, Function->specializations());
  if (auto *Class = dyn_cast<ClassTemplateDecl>(&Entry))
    for (const ClassTemplateSpecializationDecl *Instance :
         Class->specializations())
      llvm::copy_if(Instance->methods(), std::back_inserter(Found),
                    [](const CXXMethodDecl *Method) {
                      return Method->getNameAsString() == "run";
                    });
  return Found;
}

/// The one variable of that function in Apollo's headers, or null.
const VarDecl *prototypeIn(StringRef Function, ASTContext &Context) {
  const auto *Example = lookUp<FunctionDecl>(
      namespaceAt("apollo::detail::raja", Context), Function);
  if (Example == nullptr)
    return nullptr;
  return cast<VarDecl>(
      cast<DeclStmt>(*Example->getBody()->child_begin())->getSingleDecl());
}

} // namespace

void guardRajaLoops(ASTContext &Context, ArrayRef<Kernel> Kernels) {
  const VarDecl *Prototype = prototypeIn("guard_prototype", Context);
  if (Prototype == nullptr)
    return;
  if (const VarDecl *Announcement =
          prototypeIn("announcement_prototype", Context))
    if (auto *Hook = lookUp<FunctionDecl>(namespaceAt("RAJA::util", Context),
                                          "callPreLaunchPlugins"))
      addGuard(*Hook, *Announcement);
  for (const StringRef Name : RajaEntryPoints)
    for (NamedDecl *Entry :
         namespaceAt("RAJA", Context)->lookup(&Context.Idents.get(Name)))
      for (FunctionDecl *Instance : instancesOf(*Entry))
        if (!leadsToAny(RajaLoop(*Instance), Kernels))
          addGuard(*Instance, *Prototype);
}

} // namespace apollo
