#include "Discover/SourceLoop.h"

#include "Discover/Lookup.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace apollo {
namespace {

const FunctionDecl *functionAround(SourceLocation Location,
                                   const DeclContext &Scope,
                                   const SourceManager &Sources) {
  for (const Decl *Member : Scope.decls()) {
    const SourceRange Range = Member->getSourceRange();
    if (Range.isInvalid() ||
        !Sources.isPointWithin(Location, Range.getBegin(), Range.getEnd()))
      continue;
    if (const auto *Template = dyn_cast<TemplateDecl>(Member))
      Member = Template->getTemplatedDecl();
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Member))
      return Function;
    if (const auto *Inner = dyn_cast_or_null<DeclContext>(Member))
      if (const auto *Function = functionAround(Location, *Inner, Sources))
        return Function;
  }
  return nullptr;
}

const FunctionDecl *functionAround(const CXXRecordDecl &Lambda) {
  for (const DeclContext *Scope = Lambda.getDeclContext(); Scope != nullptr;
       Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope);
        Function != nullptr && !isLambdaCallOperator(Scope))
      return Function;
  return nullptr;
}

} // namespace

LoopSite siteAt(SourceLocation Written, ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  return {Sources.getExpansionLoc(Written),
          functionAround(Written, *Context.getTranslationUnitDecl(), Sources)};
}

LoopSite siteOfLambda(const CXXRecordDecl &Lambda) {
  const SourceManager &Sources = Lambda.getASTContext().getSourceManager();
  return {Sources.getExpansionLoc(Lambda.getLocation()),
          functionAround(Lambda)};
}

LoopSite siteOf(const Kernel &K,
                llvm::function_ref<std::optional<LoopSite>()> FirstCall) {
  if (const CXXRecordDecl *Class = K.Callable->getAsCXXRecordDecl();
      Class != nullptr && Class->isLambda())
    return siteOfLambda(*Class);
  if (const std::optional<LoopSite> Call = FirstCall())
    return *Call;
  ASTContext &Context = K.PolicyTag->getASTContext();
  const NamespaceDecl *Apollo = namespaceAt("apollo", Context);
  const auto *Forall = lookUp<NamedDecl>(Apollo, "forall");
  // A macro may have renamed it.
  return siteAt(Forall != nullptr ? Forall->getLocation()
                                  : Apollo->getFirstDecl()->getLocation(),
                Context);
}

std::vector<SourceLoop> inSourceOrder(std::vector<SourceLoop> Loops,
                                      const SourceManager &Sources) {
  auto Order = llvm::to_vector(llvm::seq(Loops.size()));
  llvm::sort(Order, [&](std::size_t First, std::size_t Second) {
    const SourceLoop &A = Loops[First];
    const SourceLoop &B = Loops[Second];
    if (A.Site.Location != B.Site.Location)
      return Sources.isBeforeInTranslationUnit(A.Site.Location,
                                               B.Site.Location);
    if (A.Bound != nullptr && B.Bound != nullptr)
      return isMetBefore(*A.Bound, *B.Bound);
    return std::pair(A.Bound != nullptr, First) <
           std::pair(B.Bound != nullptr, Second);
  });
  std::vector<SourceLoop> Sorted;
  for (const std::size_t Number : Order)
    Sorted.push_back(std::move(Loops[Number]));
  return Sorted;
}

} // namespace apollo
