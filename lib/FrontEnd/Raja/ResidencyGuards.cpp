#include "FrontEnd/Raja/ResidencyGuards.h"

#include "Discover/Lookup.h"
#include "FrontEnd/Raja/EntryPoints.h"
#include "FrontEnd/Raja/Reach.h"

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
bool onlyForwards(const NamedDecl &Entry) {
  return Entry.getName().contains("forall") &&
         !Entry.getDeclContext()->isInlineNamespace();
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

void guardRajaLoops(const Libraries &Known, ArrayRef<Kernel> Kernels) {
  ASTContext &Context = Known.context();
  const VarDecl *Prototype = prototypeIn("guard_prototype", Context);
  if (Prototype == nullptr)
    return;
  if (const VarDecl *Announcement =
          prototypeIn("announcement_prototype", Context))
    if (auto *Hook = lookUp<FunctionDecl>(namespaceAt("RAJA::util", Context),
                                          "callPreLaunchPlugins"))
      addGuard(*Hook, *Announcement);
  RajaReach Reach(Known, Kernels);
  for (NamedDecl *Entry : entryPointsIn(Context))
    for (FunctionDecl *Instance : instancesOf(*Entry))
      if (!onlyForwards(*Entry) && !Reach.from(*Instance).KeepsData)
        addGuard(*Instance, *Prototype);
}

} // namespace apollo
