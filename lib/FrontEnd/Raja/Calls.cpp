#include "FrontEnd/Raja/Calls.h"

#include "FrontEnd/Raja/EntryPoints.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace apollo {
namespace {

/// Through how many variables and calls a name is followed.
constexpr unsigned MostSteps = 16;

/// A work group's `run` goes by the name of its class.
const NamedDecl &namingDeclOf(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Method != nullptr && Method->getNameAsString() == "run")
    return *Method->getParent();
  return Function;
}

bool isLoopOrRegion(const FunctionDecl &Function) {
  const NamedDecl &Entry = namingDeclOf(Function);
  if (Entry.getIdentifier() == nullptr || !Function.isDefined())
    return false;
  const StringRef Name = Entry.getName();
  const bool IsOfTeams = llvm::is_contained(RajaTeamLoops, Name);
  if (!IsOfTeams && Name != RajaRegion &&
      !llvm::is_contained(RajaEntryPoints, Name))
    return false;
  const DeclContext *Scope = Entry.getDeclContext();
  while (Scope->isInlineNamespace() ||
         (IsOfTeams && !Scope->isTranslationUnit() &&
          !Scope->getParent()->isTranslationUnit()))
    Scope = Scope->getParent();
  const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
  return Namespace != nullptr && Namespace->getName() == "RAJA";
}

QualType policyOf(const FunctionDecl &Function) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(&namingDeclOf(Function));
  const TemplateArgumentList *Arguments =
      Class != nullptr ? &Class->getTemplateArgs()
                       : Function.getTemplateSpecializationArgs();
  return Arguments != nullptr &&
                 Arguments->get(0).getKind() == TemplateArgument::Type
             ? Arguments->get(0).getAsType()
             : QualType();
}

struct FoundCall {
  const CallExpr *Call;
  const FunctionDecl *Enclosing;
  bool IsEnclosed;
};

class CallFinder : public RecursiveASTVisitor<CallFinder> {
public:
  explicit CallFinder(const Libraries &Known) : Known(Known) {}

  std::vector<FoundCall> OfRaja;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const CallExpr *, 1>>
      Callers;

  // NOLINTBEGIN(readability-identifier-naming)
  static bool shouldVisitTemplateInstantiations() { return true; }
  // The instances of a generic lambda count as implicit.
  static bool shouldVisitImplicitCode() { return true; }

  bool TraverseDecl(Decl *Next) {
    if (Next == nullptr || isLibraryNamespace(*Next))
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(Next);
    if (Function != nullptr && Function->isDependentContext())
      return true;
    const llvm::SaveAndRestore Entered(
        Enclosing, Function == nullptr || isLambdaCallOperator(Function)
                       ? Enclosing
                       : Function);
    const llvm::SaveAndRestore InBody(
        IsInBody, Function == nullptr ? IsInBody
                                      : Bodies.contains(Function->getParent()));
    return RecursiveASTVisitor::TraverseDecl(Next);
  }

  bool VisitCallExpr(const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee == nullptr)
      return true;
    Callers[Callee->getCanonicalDecl()].push_back(Call);
    if (!isLoopOrRegion(*Callee))
      return true;
    OfRaja.push_back({Call, Enclosing, IsInBody});
    if (IsInBody ||
        llvm::is_contained(RajaEntryPoints, namingDeclOf(*Callee).getName()))
      for (const Expr *Argument : Call->arguments())
        if (const auto *Lambda =
                dyn_cast<LambdaExpr>(Argument->IgnoreImplicit()))
          Bodies.insert(Lambda->getLambdaClass());
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

private:
  bool isLibraryNamespace(const Decl &Member) const {
    const auto *Namespace = dyn_cast<NamespaceDecl>(&Member);
    return Namespace != nullptr &&
           llvm::is_contained({"std", "RAJA", "camp", "apollo"},
                              Namespace->getName()) &&
           (Namespace->getName() == "camp" ||
            !Known.isUserCode(Member.getLocation()));
  }

  const Libraries &Known;
  const FunctionDecl *Enclosing = nullptr;
  /// The lambdas that are written as a loop's arguments.
  llvm::SmallPtrSet<const DeclContext *, 32> Bodies;
  bool IsInBody = false;
};

/// Follows a name back to its literal, through variables and wrappers.
struct NameTracer {
  const CallFinder &Calls;

  std::optional<std::string> textOf(const Expr *Value, unsigned Steps) const {
    if (Value == nullptr || Steps == 0)
      return std::nullopt;
    Value = Value->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Literal = dyn_cast<StringLiteral>(Value))
      return Literal->getBytes().str();
    if (const auto *Use = dyn_cast<DeclRefExpr>(Value))
      if (const auto *Parameter = dyn_cast<ParmVarDecl>(Use->getDecl()))
        return passedAs(*Parameter, Steps - 1);
    return textOf(sourceOf(*Value), Steps - 1);
  }

  /// The expression whose text this one keeps, or null.
  static const Expr *sourceOf(const Expr &Value) {
    if (const auto *Predefined = dyn_cast<PredefinedExpr>(&Value))
      return Predefined->getFunctionName();
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Value))
      return Default->getExpr();
    if (const auto *Use = dyn_cast<DeclRefExpr>(&Value)) {
      const auto *Variable = dyn_cast<VarDecl>(Use->getDecl());
      return Variable != nullptr && Variable->getType().isConstQualified()
                 ? Variable->getAnyInitializer()
                 : nullptr;
    }
    if (const auto *Made = dyn_cast<CXXConstructExpr>(&Value))
      return Made->getNumArgs() == 1 || (Made->getNumArgs() > 1 &&
                                         Made->getArg(1)->isDefaultArgument())
                 ? Made->getArg(0)
                 : nullptr;
    const auto *Call = dyn_cast<CallExpr>(&Value);
    if (Call == nullptr || Call->getDirectCallee() == nullptr)
      return nullptr;
    const std::string Callee = Call->getDirectCallee()->getNameAsString();
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
      return Callee == "c_str" ? Member->getImplicitObjectArgument() : nullptr;
    return Call->getNumArgs() == 1 &&
                   llvm::is_contained({"Name", "KernelName", "forward", "move"},
                                      Callee)
               ? Call->getArg(0)
               : nullptr;
  }

  /// Nothing unless all callers agree.
  std::optional<std::string> passedAs(const ParmVarDecl &Parameter,
                                      unsigned Steps) const {
    const auto *Function = dyn_cast<FunctionDecl>(Parameter.getDeclContext());
    if (Function == nullptr || Function->isOverloadedOperator())
      return std::nullopt;
    std::optional<std::string> Agreed;
    for (const CallExpr *Call :
         Calls.Callers.lookup(Function->getCanonicalDecl())) {
      const auto Text =
          textOf(Call->getArg(Parameter.getFunctionScopeIndex()), Steps);
      if (!Text || (Agreed && Agreed != Text))
        return std::nullopt;
      Agreed = Text;
    }
    return Agreed;
  }

  std::optional<std::string> nameIn(const CallExpr &Call) const {
    for (const Expr *Argument : Call.arguments())
      if (const CXXRecordDecl *Class =
              Argument->getType()->getAsCXXRecordDecl();
          Class != nullptr && outermostNamespaceOf(*Class) == "RAJA" &&
          llvm::is_contained({"Name", "KernelName"}, Class->getName()))
        return textOf(Argument, MostSteps);
    return "";
  }
};

} // namespace

std::vector<RajaCall> findRajaCalls(const Libraries &Known) {
  ASTContext &Context = Known.context();
  CallFinder Finder(Known);
  Finder.TraverseAST(Context);
  std::vector<RajaCall> Calls;
  llvm::SmallPtrSet<const CallExpr *, 32> Seen;
  for (const auto &[Call, Enclosing, IsEnclosed] : Finder.OfRaja) {
    if (!Seen.insert(Call).second)
      continue;
    const FunctionDecl &Callee = *Call->getDirectCallee();
    Calls.push_back(
        {&Callee,
         namingDeclOf(Callee).getName().str(),
         policyOf(Callee),
         {Context.getSourceManager().getExpansionLoc(Call->getBeginLoc()),
          Enclosing},
         NameTracer{Finder}.nameIn(*Call),
         IsEnclosed});
  }
  return Calls;
}

} // namespace apollo
