#include "FrontEnd/OpenMP/Constructs.h"

#include "Discover/Places.h"
#include "FrontEnd/OpenMP/Printing.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace apollo {
namespace {

using Kind = LoopVariable::Kind;
using OMPDirective = OMPExecutableDirective;

constexpr std::size_t MostCollapsed = 3;

bool isHostLoop(const OMPDirective &Written) {
  const OpenMPDirectiveKind Is = Written.getDirectiveKind();
  return isOpenMPLoopDirective(Is) && !isOpenMPTargetExecutionDirective(Is) &&
         (isOpenMPWorksharingDirective(Is) || isOpenMPParallelDirective(Is) ||
          isOpenMPTaskLoopDirective(Is) || isOpenMPGenericLoopDirective(Is));
}

/// Two copies of such a variable are as good as one.
bool isConstant(const VarDecl &Variable) {
  const QualType Type = Variable.getType();
  return Variable.isConstexpr() ||
         (Type.isConstQualified() && Variable.hasInit() &&
          !Variable.getInit()->isValueDependent() &&
          Variable.getInit()->isConstantInitializer(Variable.getASTContext(),
                                                    /*ForRef=*/false));
}

/// As the default argument `std::source_location::current()` does.
bool namesCaller(const Stmt *Argument) {
  if (const auto *Default = dyn_cast_or_null<CXXDefaultArgExpr>(Argument))
    return namesCaller(Default->getExpr());
  if (const auto *Place = dyn_cast_or_null<SourceLocExpr>(Argument))
    return Place->getIdentKind() == SourceLocIdentKind::Function ||
           Place->getIdentKind() == SourceLocIdentKind::SourceLocStruct;
  return Argument != nullptr && llvm::any_of(Argument->children(), namesCaller);
}

/// A variable of which each thread has one for all the loops of a region.
struct RegionVariable {
  LoopVariable Passed;
  /// Null for one in a clause of the region.
  const VarDecl *Declared;
};

class ConstructReader {
public:
  ConstructReader(const OMPDirective &Outermost, Reader &In, unsigned &Numbers)
      : Outermost(Outermost), In(In), Numbers(Numbers) {}

  Construct read() {
    const unsigned Number = Numbers++;
    list();
    if (isa<OMPParallelForDirective, OMPParallelForSimdDirective>(Outermost))
      Shared = {&Outermost};
    else if (isa<OMPParallelDirective>(Outermost))
      readSetUp();
    else
      refuseOutermost();
    checkParts();
    checkTokens();
    if (!In.WhyLeft)
      OfTeam = readClauses(Outermost, In);
    if (!In.WhyLeft)
      write(Number);
    Result.IsRegion = isRegion();
    Result.WhyLeft = In.WhyLeft;
    return std::move(Result);
  }

private:
  bool isRegion() const { return isa<OMPParallelDirective>(Outermost); }

  void list() {
    const auto Add = [&](const OMPDirective &Written, bool IsHostLoop) {
      Result.Loops.push_back(
          {Numbers++, placeOf(Written.getBeginLoc(), In.Tokens.sources()),
           nameOf(Written), IsHostLoop});
    };
    forEachPart(&Outermost, [&](const Stmt &Part) {
      const auto *Written = dyn_cast<OMPDirective>(&Part);
      if (Written == nullptr)
        return true;
      const bool IsTarget =
          isOpenMPTargetExecutionDirective(Written->getDirectiveKind());
      if (IsTarget || isHostLoop(*Written))
        Add(*Written, !IsTarget);
      return !IsTarget;
    });
    if (Result.Loops.empty() &&
        isOpenMPParallelDirective(Outermost.getDirectiveKind()))
      Add(Outermost, false);
  }

  void refuseOutermost() {
    const std::string Name = "'" + nameOf(Outermost) + "'";
    if (isOpenMPTargetExecutionDirective(Outermost.getDirectiveKind()))
      In.refuse({}, "it is a target region of the program's own");
    else if (isa<OMPForDirective, OMPForSimdDirective>(Outermost))
      In.refuse({}, "it belongs to the team of whichever region calls it",
                "put it in the text of its parallel region");
    else if (isHostLoop(Outermost) || Result.Loops.empty() ||
             !Result.Loops.front().IsHostLoop)
      In.refuse({}, "Apollo does not tune " + Name, "use 'omp parallel for'");
    else
      In.refuse({}, "it is inside " + Name);
  }

  /// Finds a region's loops and barriers, and its own variables.
  void readSetUp() {
    forEachPart(statementOf(Outermost), [&](const Stmt &Part) {
      if (isa<OMPForDirective, OMPForSimdDirective, OMPBarrierDirective>(Part))
        Shared.push_back(cast<OMPDirective>(&Part));
      MayRepeat |=
          isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, GotoStmt,
              IndirectGotoStmt>(Part) &&
          (isa<GotoStmt, IndirectGotoStmt>(Part) || hasDirective(Part));
      if (const auto *Declarations = dyn_cast<DeclStmt>(&Part))
        for (const Decl *Each : Declarations->decls())
          addDeclared(dyn_cast<VarDecl>(Each));
      return !isa<OMPDirective, LambdaExpr>(Part);
    });
    if (llvm::all_of(Shared, llvm::IsaPred<OMPBarrierDirective>))
      In.refuse({}, "its parallel region holds more than loops and set-up");
  }

  static bool hasDirective(const Stmt &Outer) {
    bool Has = false;
    forEachPart(&Outer, [&](const Stmt &Part) {
      Has |= isa<OMPDirective>(Part);
      return !Has;
    });
    return Has;
  }

  void addDeclared(const VarDecl *Variable) {
    // The loop may need a constant for what it is, as in the size of an array.
    if (Variable == nullptr || !Variable->hasLocalStorage() ||
        Variable->isImplicit() || Variable->isConstexpr() ||
        (Variable->getType().isConstQualified() &&
         Variable->getType()->isIntegralOrEnumerationType()))
      return;
    if (isa<DecompositionDecl>(Variable))
      return In.refuse(Variable->getLocation(),
                       "its region declares a structured binding");
    addToRegion({Variable->getName().str(),
                 Variable->getType()->isReferenceType() ? Kind::Shared
                                                        : Kind::Firstprivate},
                Variable);
  }

  void addToRegion(LoopVariable Passed, const VarDecl *Declared) {
    Passed.OfRegion = OfRegion.size() + 1;
    OfRegion.push_back({std::move(Passed), Declared});
  }

  void checkParts() {
    forEachPart(statementOf(Outermost), [&](const Stmt &Part) {
      if (const auto *Inner = dyn_cast<OMPDirective>(&Part);
          Inner != nullptr && !llvm::is_contained(Shared, Inner) &&
          !isa<OMPAtomicDirective, OMPSimdDirective>(Inner))
        In.refuse(Part.getBeginLoc(), "it holds '" + nameOf(*Inner) + "'");
      if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Part);
          Default != nullptr && namesCaller(Default->getExpr()))
        refuseName(Default->getUsedLocation());
      if (const auto *Declarations = dyn_cast<DeclStmt>(&Part))
        for (const Decl *Each : Declarations->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(Each);
              Variable != nullptr && Variable->isStaticLocal() &&
              !isConstant(*Variable))
            In.refuse(Variable->getLocation(), "it declares a static variable",
                      "declare that before the directive");
      return true;
    });
  }

  void checkTokens() {
    if (In.Tokens.changesPreprocessor(In.Whole))
      In.refuse({}, "it defines a macro, includes a file or uses __COUNTER__");
    const SourceManager &Sources = In.Tokens.sources();
    // Those of `assert` only change its message.
    for (const Token &Each : In.Tokens.in(In.Whole))
      if (Each.isOneOf(tok::kw___func__, tok::kw___FUNCTION__,
                       tok::kw___PRETTY_FUNCTION__,
                       tok::kw___builtin_FUNCTION) &&
          !Sources.isInSystemHeader(Sources.getSpellingLoc(Each.getLocation())))
        refuseName(Each.getLocation());
  }

  void refuseName(SourceLocation At) {
    In.refuse(At, "it uses the name of its function",
              "put the name in a variable before the directive");
  }

  void write(unsigned Number) {
    const SourceManager &Sources = In.Tokens.sources();
    Printer Out(In, Sources.getExpansionColumnNumber(
                        statementOf(Outermost)->getBeginLoc()));
    Out.open(Number, OfTeam);
    if (isRegion()) {
      writeRegion(Out);
    } else {
      const LoopNest Nest = readLoop(Outermost, OfTeam, Result.Loops.front());
      if (!In.WhyLeft)
        Out.launchAlone(Result.Loops.front(), Nest);
    }
    Result.Edit.Text = Out.close();
  }

  void writeRegion(Printer &Out) {
    for (const LoopVariable &Variable : OfTeam.Variables) {
      if (findInRegion(Variable.Name) != nullptr)
        In.refuse({},
                  "its region has two variables called '" + Variable.Name + "'",
                  "rename one");
      addToRegion(Variable, nullptr);
    }

    // Each is the set-up before one of the directives, or after them all.
    std::vector<TokenRange> Gaps{In.tokensOfStatement(*statementOf(Outermost))};
    std::vector<LoopNest> Nests;
    for (const OMPDirective *Inner : Shared) {
      const TokenRange Own = In.tokensOfStatement(*Inner);
      Gaps.push_back({Own.End, std::exchange(Gaps.back().End, Own.Begin)});
      if (!isa<OMPBarrierDirective>(Inner))
        Nests.push_back(readLoop(*Inner, readClauses(*Inner, In),
                                 Result.Loops[Nests.size()]));
    }
    if (In.WhyLeft)
      return;
    declareWhatSetUpUses(Gaps, Nests, Out);

    std::size_t Next = 0;
    for (const auto &[Gap, Inner] : llvm::zip(Gaps, Shared)) {
      Out.copy(Gap);
      if (isa<OMPBarrierDirective>(Inner))
        continue;
      Out.launchInRegion(Result.Loops[Next], Nests[Next]);
      ++Next;
    }
    Out.copy(Gaps.back());
  }

  void declareWhatSetUpUses(std::vector<TokenRange> SetUp,
                            ArrayRef<LoopNest> Nests, Printer &Out) {
    for (const LoopNest &Nest : Nests)
      for (const LoopNest::Level &Level : Nest.Levels)
        llvm::append_range(SetUp, Level.Header.limits());
    for (const OMPDirective *Inner : Shared)
      for (const OMPClause *Clause : Inner->clauses())
        if (isa<OMPScheduleClause>(Clause))
          SetUp.push_back({In.indexOf(Clause->getBeginLoc()),
                           In.indexOf(Clause->getEndLoc())});

    for (const auto &[Variable, Declared] : OfRegion) {
      const bool IsUsed = usesInSetUp(SetUp, Variable.Name, Declared);
      if (usesInSetUp(llvm::ArrayRef(SetUp).drop_front(MayRepeat ? 0 : 1),
                      Variable.Name, Declared))
        Result.ReadAfterLoops.insert(Variable.OfRegion);
      if (IsUsed && Variable.Is == Kind::Reduction)
        In.refuse({},
                  "its region uses '" + Variable.Name + "' outside its loops");
      else if (Declared == nullptr &&
               (IsUsed || OfTeam.Trivial.count(Variable.Name) == 0 ||
                mayOutliveOriginal(Variable)) &&
               Variable.Is != Kind::Reduction)
        declare(Variable, Out);
    }
    for (const std::string &Counter : LeftInRegion)
      if (Result.ReadAfterLoops.count(findInRegion(Counter)->Passed.OfRegion) !=
          0)
        In.refuse({},
                  "only one thread has the last value of '" + Counter + "'");
  }

  /// One loop could change the original before the next has copied it.
  bool mayOutliveOriginal(const LoopVariable &Variable) const {
    return Variable.Is == Kind::Firstprivate && !Variable.IsConstant &&
           (MayRepeat || Result.Loops.size() > 1);
  }

  /// The loops then start with the value that the set-up has given it.
  void declare(const LoopVariable &OfSetUp, Printer &Out) {
    Out.declare(OfSetUp);
    for (Directive &Loop : Result.Loops)
      for (LoopVariable &Variable : Loop.Variables)
        if (Variable.OfRegion == OfSetUp.OfRegion)
          Variable.Is = Kind::Firstprivate;
  }

  bool usesInSetUp(ArrayRef<TokenRange> SetUp, StringRef Name,
                   const VarDecl *Declared) const {
    return llvm::any_of(SetUp, [&](TokenRange Part) {
      return llvm::any_of(In.Tokens.in(Part), [&](const Token &Each) {
        return Each.is(tok::identifier) &&
               Each.getIdentifierInfo()->getName() == Name &&
               (Declared == nullptr ||
                Each.getLocation() != Declared->getLocation());
      });
    });
  }

  const RegionVariable *findInRegion(StringRef Name) const {
    const auto Found = llvm::find_if(OfRegion, [&](const RegionVariable &Each) {
      return Each.Passed.Name == Name;
    });
    return Found != OfRegion.end() ? &*Found : nullptr;
  }

  /// Loops that cannot join the box stay in the body, which is a schedule that
  /// `collapse` allows. Their counters are still private.
  LoopNest readNest(const OMPDirective &Written, const Clauses &Own,
                    std::vector<LoopVariable> &Variables) {
    LoopNest Nest{{}, Own.Chunk};
    const Stmt *Loop = statementOf(Written);
    bool JoinsBox = true;
    for (unsigned Depth = 0; Depth < Own.Collapsed && !In.WhyLeft; ++Depth) {
      const LoopHeader Header = readHeader(*Loop, In);
      if (In.WhyLeft)
        break;
      JoinsBox &= Depth == 0 || isRectangular(Nest, Header);
      const bool LeavesCounter = leavesCounter(Written, Own, Header);
      if (JoinsBox)
        Nest.Levels.push_back({Header, LeavesCounter});
      else if (LeavesCounter)
        In.refuse(Loop->getBeginLoc(), "the last value of this counter is kept",
                  "declare the counter in the loop");
      else if (Header.Counter != nullptr && !Header.DeclaresCounter)
        Variables.push_back({Header.Counter->getName().str()});
      Loop = OMPLoopBasedDirective::tryToFindNextInnerLoop(
          Header.Body, /*TryImperfectlyNestedLoops=*/true);
      JoinsBox &= Loop == Header.Body->IgnoreContainers() &&
                  Depth + 1 < MostCollapsed && !reducesArray(Written);
    }
    return Nest;
  }

  static bool reducesArray(const OMPDirective &Written) {
    return llvm::any_of(
        Written.getClausesOfKind<OMPReductionClause>(), [](const auto *Clause) {
          return std::any_of(Clause->varlist_begin(), Clause->varlist_end(),
                             [](const Expr *Item) {
                               return Item->getType()->isArrayType() ||
                                      isa<ArraySectionExpr, ArraySubscriptExpr>(
                                          Item);
                             });
        });
  }

  bool isRectangular(const LoopNest &Outer, const LoopHeader &Inner) const {
    return Inner.Counter != nullptr &&
           llvm::all_of(Outer.Levels, [&](const LoopNest::Level &Level) {
             const VarDecl *Counter = Level.Header.Counter;
             return Counter != nullptr &&
                    llvm::none_of(Inner.limits(), [&](TokenRange Limit) {
                      return In.Tokens.mentions(Limit, Counter->getName());
                    });
           });
  }

  /// Under `simd` it is kept unless a clause says otherwise.
  bool leavesCounter(const OMPDirective &Written, const Clauses &Own,
                     const LoopHeader &Header) {
    if (Header.Counter == nullptr || Header.DeclaresCounter)
      return false;
    const StringRef Name = Header.Counter->getName();
    const LoopVariable *Listed = Own.find(Name);
    const bool IsKept = Listed != nullptr
                            ? Listed->IsLastprivate
                            : isOpenMPSimdDirective(Written.getDirectiveKind());
    if (!IsKept || findInRegion(Name) == nullptr)
      return IsKept;
    LeftInRegion.push_back(Name.str());
    return false;
  }

  LoopNest readLoop(const OMPDirective &Written, const Clauses &Own,
                    Directive &Loop) {
    std::vector<LoopVariable> Wanted;
    LoopNest Nest = readNest(Written, Own, Wanted);
    if (In.WhyLeft)
      return Nest;
    Loop.PromisesOrder = Own.PromisesOrder;
    Loop.HasStaticShares = Own.HasStaticShares;
    Loop.IsSimd = isOpenMPSimdDirective(Written.getDirectiveKind());

    const LoopHeader &Inner = Nest.Levels.back().Header;
    for (const LoopVariable &Variable : Own.Variables) {
      checkListed(Variable, Nest);
      if (Variable.IsLastprivate || Variable.Is == Kind::Reduction ||
          Own.Trivial.count(Variable.Name) == 0 ||
          In.Tokens.mentions(Inner.BodyTokens, Variable.Name))
        Wanted.push_back(Variable);
    }
    for (const RegionVariable &Variable : OfRegion)
      if (isUsedBy(Inner, Variable))
        Wanted.push_back(Variable.Passed);

    // The first of each name counts, and a counter comes before all.
    std::set<std::string> Taken;
    for (const LoopNest::Level &Level : Nest.Levels)
      if (Level.Header.Counter != nullptr)
        Taken.insert(Level.Header.Counter->getName().str());
    for (LoopVariable &Variable : Wanted)
      if (Taken.insert(Variable.Name).second)
        Loop.Variables.push_back(std::move(Variable));
    checkDecltype(Inner.BodyTokens, Loop.Variables);
    return Nest;
  }

  void checkListed(const LoopVariable &Variable, const LoopNest &Nest) {
    const bool IsCounter =
        llvm::any_of(Nest.Levels, [&](const LoopNest::Level &Level) {
          return Level.Header.Counter != nullptr &&
                 Level.Header.Counter->getName() == Variable.Name;
        });
    if (IsCounter)
      return;
    if ((Variable.Is != Kind::Private || Variable.IsLastprivate) &&
        (findInRegion(Variable.Name) != nullptr ||
         (!Variable.Section.empty() && isRegion())))
      In.refuse({},
                "'" + Variable.Name +
                    "' is in a clause that Apollo knows only outside a region");
    for (const LoopNest::Level &Level : Nest.Levels)
      for (const TokenRange Limit : Level.Header.limits())
        if (Variable.Is != Kind::Firstprivate &&
            In.Tokens.mentions(Limit, Variable.Name))
          In.refuse(In.Tokens[Limit.Begin].getLocation(),
                    "its bounds use the private variable '" + Variable.Name +
                        "'");
  }

  bool isUsedBy(const LoopHeader &Loop, const RegionVariable &Variable) const {
    if (Variable.Declared == nullptr)
      return In.Tokens.mentions(Loop.BodyTokens, Variable.Passed.Name);
    bool IsUsed = false;
    forEachPart(Loop.Body, [&](const Stmt &Part) {
      const auto *Name = dyn_cast<DeclRefExpr>(&Part);
      IsUsed |= Name != nullptr && Name->getDecl() == Variable.Declared;
      return !IsUsed;
    });
    return IsUsed;
  }

  /// In the copy these variables are references, which `decltype` would show.
  void checkDecltype(TokenRange Body, ArrayRef<LoopVariable> Variables) {
    for (std::size_t At = Body.Begin; At + 3 < Body.End; ++At) {
      if (In.Tokens[At].isNot(tok::kw_decltype) ||
          In.Tokens[At + 3].isNot(tok::r_paren))
        continue;
      for (const LoopVariable &Variable : Variables)
        if (In.Tokens[At + 2].is(tok::kw_auto) ||
            In.Tokens.mentions({At + 2, At + 3}, Variable.Name))
          In.refuse(In.Tokens[At].getLocation(),
                    "it takes the declared type of a private variable",
                    "name the type");
    }
  }

  const OMPDirective &Outermost;
  Reader &In;
  unsigned &Numbers;
  Construct Result;
  Clauses OfTeam;
  /// The directives that share out the work, in order.
  std::vector<const OMPDirective *> Shared;
  std::vector<RegionVariable> OfRegion;
  /// Counters among those, to which one thread would assign their last value.
  std::vector<std::string> LeftInRegion;
  /// The set-up before the first loop may also run after one.
  bool MayRepeat = false;
};

} // namespace

Construct readConstruct(const OMPExecutableDirective &Outermost, Reader &In,
                        unsigned &Numbers) {
  return ConstructReader(Outermost, In, Numbers).read();
}

} // namespace apollo
