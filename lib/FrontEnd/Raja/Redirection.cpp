#include "FrontEnd/Raja/Redirection.h"

#include "Discover/Lookup.h"
#include "FrontEnd/Raja/EntryPoints.h"
#include "Support/Versions.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/UnresolvedSet.h"

using namespace clang;

namespace apollo {
namespace {

/// Null unless the scope has function templates of that name.
Expr *nameIn(const NamespaceDecl *Scope, const DeclarationNameInfo &Name,
             const TemplateArgumentListInfo *Arguments) {
  UnresolvedSet<2> Found;
  if (Scope != nullptr)
    for (NamedDecl *Candidate : Scope->lookup(Name.getName()))
      if (isa<FunctionTemplateDecl>(Candidate))
        Found.addDecl(Candidate);
  if (Found.empty())
    return nullptr;
  return UnresolvedLookupExpr::Create(
      Scope->getASTContext(), nullptr, {}, {}, Name, /*RequiresADL=*/false,
      Arguments, Found.begin(), Found.end(), /*KnownDependent=*/true,
      /*KnownInstantiationDependent=*/true);
}

Expr *replacementOf(const Expr &Callee, const NamespaceDecl &Ours) {
  if (const auto *Member = dyn_cast<DependentScopeDeclRefExpr>(&Callee);
      Member != nullptr && scopeOf(*Member) != nullptr) {
    const QualType Class(scopeOf(*Member), 0);
    const SourceLocation At = Member->getLocation();
    TemplateArgumentListInfo Arguments(At, At);
    Arguments.addArgument(
        {Class, Ours.getASTContext().getTrivialTypeSourceInfo(Class, At)});
    return nameIn(&Ours, Member->getNameInfo(), &Arguments);
  }

  const auto *Name = dyn_cast<UnresolvedLookupExpr>(&Callee);
  if (Name == nullptr || Name->requiresADL() || Name->getNumDecls() == 0)
    return nullptr;
  const auto *Theirs =
      dyn_cast<NamespaceDecl>(Name->decls_begin()->getDeclContext());
  if (Theirs == nullptr)
    return nullptr;
  TemplateArgumentListInfo Arguments;
  Name->copyTemplateArgumentsInto(Arguments);
  return nameIn(lookUp<NamespaceDecl>(&Ours, Theirs->getName()),
                Name->getNameInfo(),
                Name->hasExplicitTemplateArgs() ? &Arguments : nullptr);
}

void redirectIn(Stmt *Code, const NamespaceDecl &Ours) {
  if (Code == nullptr)
    return;
  if (auto *Call = dyn_cast<CallExpr>(Code))
    if (Expr *Other = replacementOf(*Call->getCallee(), Ours))
      Call->setCallee(Other);
  for (Stmt *Child : Code->children())
    redirectIn(Child, Ours);
}

} // namespace

void redirectRajaCalls(ASTContext &Context) {
  const NamespaceDecl *Ours =
      namespaceAt("apollo::detail::raja::redirected", Context);
  if (Ours == nullptr)
    return;
  for (NamedDecl *Entry : entryPointsIn(Context))
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Entry))
      redirectIn(Template->getTemplatedDecl()->getBody(), *Ours);
}

} // namespace apollo
