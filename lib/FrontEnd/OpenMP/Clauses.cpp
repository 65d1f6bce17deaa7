#include "FrontEnd/OpenMP/Clauses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace apollo {
namespace {

using Kind = LoopVariable::Kind;

std::optional<Combiner> combinerOf(const OMPReductionClause &Clause) {
  const bool IsUsers = llvm::any_of(Clause.reduction_ops(), [](const Expr *Op) {
    const auto *Candidates = dyn_cast_or_null<UnresolvedLookupExpr>(Op);
    const auto *Call = dyn_cast_or_null<CallExpr>(Op);
    return (Candidates != nullptr && Candidates->getNumDecls() != 0) ||
           (Call != nullptr && isa<OpaqueValueExpr>(Call->getCallee()));
  });
  const std::string Spelled = Clause.getNameInfo().getAsString();
  StringRef Name = Spelled;
  Name.consume_front("operator");
  return llvm::StringSwitch<std::optional<Combiner>>(IsUsers ? "" : Name)
      .Case("+", Combiner::Plus)
      .Case("-", Combiner::Plus)
      .Case("*", Combiner::Times)
      .Case("&", Combiner::BitAnd)
      .Case("|", Combiner::BitOr)
      .Case("^", Combiner::BitXor)
      .Case("&&", Combiner::And)
      .Case("||", Combiner::Or)
      .Case("min", Combiner::Minimum)
      .Case("max", Combiner::Maximum)
      .Default(std::nullopt);
}

/// Clang may have moved the expression into a variable of its own.
const Expr &asWritten(const Expr &Argument) {
  const auto *Name = dyn_cast<DeclRefExpr>(Argument.IgnoreImpCasts());
  const auto *Moved = Name != nullptr
                          ? dyn_cast<OMPCapturedExprDecl>(Name->getDecl())
                          : nullptr;
  return Moved != nullptr && Moved->getName() == ".capture_expr."
             ? *Moved->getInit()
             : Argument;
}

class ClauseReader {
public:
  explicit ClauseReader(Reader &In) : In(In) {}

  void read(const OMPClause &Clause) {
    if (const auto *List = dyn_cast<OMPPrivateClause>(&Clause))
      addAll(*List, [](LoopVariable &) {});
    else if (const auto *List = dyn_cast<OMPFirstprivateClause>(&Clause))
      addAll(*List, [](LoopVariable &New) { New.Is = Kind::Firstprivate; });
    else if (const auto *List = dyn_cast<OMPLastprivateClause>(&Clause);
             List != nullptr && List->getKind() == OMPC_LASTPRIVATE_unknown)
      addAll(*List, [](LoopVariable &New) { New.IsLastprivate = true; });
    else if (const auto *List = dyn_cast<OMPReductionClause>(&Clause))
      readReduction(*List);
    else if (const auto *If = dyn_cast<OMPIfClause>(&Clause))
      Found.Condition +=
          (Found.Condition.empty() ? "" : " && ") +
          ("static_cast<bool>(" + text(*If->getCondition()) + ")");
    else if (const auto *Team = dyn_cast<OMPNumThreadsClause>(&Clause))
      Found.Threads = "(" + text(*Team->getNumThreads()) + ")";
    else if (const auto *Schedule = dyn_cast<OMPScheduleClause>(&Clause))
      readSchedule(*Schedule);
    else if (const auto *Nest = dyn_cast<OMPCollapseClause>(&Clause);
             Nest != nullptr && In.valueOf(*Nest->getNumForLoops()))
      Found.Collapsed = In.valueOf(*Nest->getNumForLoops()).value_or(1);
    else if (!changesNothing(Clause))
      refuse(Clause);
  }

  Clauses Found;

private:
  static bool changesNothing(const OMPClause &Clause) {
    using llvm::omp::DefaultKind;
    if (const auto *Default = dyn_cast<OMPDefaultClause>(&Clause))
      return llvm::is_contained(
          {DefaultKind::OMP_DEFAULT_none, DefaultKind::OMP_DEFAULT_shared},
          Default->getDefaultKind());
    return Clause.isImplicit() ||
           isa<OMPSharedClause, OMPNowaitClause, OMPSimdlenClause,
               OMPAlignedClause, OMPNontemporalClause, OMPOrderClause>(Clause);
  }

  void refuse(const OMPClause &Clause) {
    In.refuse(Clause.getBeginLoc(),
              "only OpenMP's own threads can keep this '" +
                  llvm::omp::getOpenMPClauseName(Clause.getClauseKind()) +
                  "' clause");
  }

  std::string text(const Expr &Argument) {
    return In.textOf(asWritten(Argument));
  }

  /// Chunks of one promise no order, unless each has its thread in advance.
  void readSchedule(const OMPScheduleClause &Schedule) {
    const Expr *Chunk = Schedule.getChunkSize();
    const bool IsStatic = Schedule.getScheduleKind() == OMPC_SCHEDULE_static;
    Found.HasStaticShares = IsStatic;
    Found.PromisesOrder =
        Schedule.getScheduleKind() == OMPC_SCHEDULE_runtime ||
        (Chunk != nullptr && (IsStatic || In.valueOf(*Chunk) != 1));
    if (Chunk != nullptr && !In.valueOf(*Chunk))
      Found.Chunk = text(*Chunk);
  }

  void readReduction(const OMPReductionClause &Clause) {
    const std::optional<Combiner> Combines = combinerOf(Clause);
    if (Clause.getModifier() == OMPC_REDUCTION_inscan ||
        Clause.getModifier() == OMPC_REDUCTION_task)
      return refuse(Clause);
    if (!Combines)
      return In.refuse(Clause.getBeginLoc(),
                       "the order of a declared reduction cannot be fixed",
                       "reduce numbers, with a built-in operator");
    addAll(Clause, [&](LoopVariable &New) {
      New.Is = Kind::Reduction;
      New.Combines = *Combines;
    });
  }

  template <class List>
  void addAll(const List &Clause,
              llvm::function_ref<void(LoopVariable &)> Set) {
    for (const Expr *Item :
         llvm::make_range(Clause.varlist_begin(), Clause.varlist_end()))
      Set(add(*Item));
  }

  /// A variable may be in both a firstprivate and a lastprivate clause.
  LoopVariable &add(const Expr &Item) {
    std::string Section;
    const Expr *Base = Item.IgnoreParenImpCasts();
    if (const auto *Part = dyn_cast<ArraySectionExpr>(Base);
        Part != nullptr && Part->getLength() != nullptr) {
      const Expr *First = Part->getLowerBound();
      Section = "(" + (First != nullptr ? text(*First) : "0") + "), (" +
                text(*Part->getLength()) + ")";
      Base = Part->getBase()->IgnoreParenImpCasts();
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Base)) {
      Section = "(" + text(*Element->getIdx()) + "), 1";
      Base = Element->getBase()->IgnoreParenImpCasts();
    }

    const std::string Name = nameOf(*Base);
    const bool IsTrivial =
        !Base->isTypeDependent() && Base->getType().isTrivialType(In.Context);
    if (IsTrivial)
      Found.Trivial.insert(Name);
    auto Known = llvm::find_if(Found.Variables, [&](const LoopVariable &Other) {
      return Other.Name == Name;
    });
    if (Known != Found.Variables.end())
      return *Known;
    LoopVariable &New = Found.Variables.emplace_back();
    New.Name = Name;
    New.Section = Section;
    New.IsPlainArray = IsTrivial && Base->getType()->isArrayType();
    const auto *Named = dyn_cast<DeclRefExpr>(Base);
    New.IsConstant = IsTrivial && Named != nullptr &&
                     Named->getDecl()->getType().isConstant(In.Context);
    return New;
  }

  /// A parameter takes the variable's place, so no other spelling may reach it.
  std::string nameOf(const Expr &Variable) {
    const Token &Spelled = In.Tokens[In.indexOf(Variable.getEndLoc())];
    if (!isa<DeclRefExpr, MemberExpr, CXXDependentScopeMemberExpr>(Variable) ||
        Spelled.isNot(tok::identifier)) {
      In.refuse(Variable.getBeginLoc(),
                "this is neither a variable nor a section of one",
                "name a variable, or a section with one length");
      return "";
    }
    const auto *Name = dyn_cast<DeclRefExpr>(&Variable);
    const auto *Declared =
        Name != nullptr ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    const bool IsLocal = Declared != nullptr &&
                         Declared->isLocalVarDeclOrParm() &&
                         !isa<OMPCapturedExprDecl>(Declared);
    const ArrayRef<Token> All = In.Tokens.in(In.Whole);
    for (const auto &[Before, Each] : llvm::zip(All, llvm::drop_begin(All)))
      if (!IsLocal && Each.is(tok::identifier) &&
          Each.getIdentifierInfo() == Spelled.getIdentifierInfo() &&
          Before.isOneOf(tok::coloncolon, tok::arrow, tok::period))
        In.refuse(Each.getLocation(),
                  "this may be another spelling of a private variable",
                  "use a local variable");
    return Spelled.getIdentifierInfo()->getName().str();
  }

  Reader &In;
};

} // namespace

const LoopVariable *Clauses::find(StringRef Name) const {
  const auto Found = llvm::find_if(
      Variables, [&](const LoopVariable &Each) { return Each.Name == Name; });
  return Found != Variables.end() ? &*Found : nullptr;
}

Clauses readClauses(const OMPExecutableDirective &Directive, Reader &In) {
  ClauseReader All(In);
  for (const OMPClause *Clause : Directive.clauses())
    if (!In.WhyLeft)
      All.read(*Clause);
  return std::move(All.Found);
}

} // namespace apollo
