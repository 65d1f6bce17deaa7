#include "Lower/TargetUses.h"

#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace apollo {
namespace {

using Globals = llvm::SmallPtrSet<const VarDecl *, 8>;

struct Finder : RecursiveASTVisitor<Finder> {
  Globals Found;

  // NOLINTBEGIN(readability-identifier-naming)
  static bool shouldVisitTemplateInstantiations() { return true; }

  bool VisitOMPExecutableDirective(const OMPExecutableDirective *Directive) {
    if (!isOpenMPTargetExecutionDirective(Directive->getDirectiveKind()) ||
        !Directive->hasAssociatedStmt())
      return true;
    for (const auto &Capture :
         Directive->getCapturedStmt(llvm::omp::OMPD_target)->captures())
      if (Capture.capturesVariable() || Capture.capturesVariableByCopy())
        Found.insert(Capture.getCapturedVar()->getCanonicalDecl());
    return true;
  }
  // NOLINTEND(readability-identifier-naming)
};

} // namespace

Globals globalsInTargetRegions(ASTContext &Context) {
  Finder Search;
  Search.TraverseAST(Context);
  return std::move(Search.Found);
}

} // namespace apollo
