#include "FrontEnd/OpenMP/Launches.h"

#include "Analyse/PrivateVariables.h"
#include "Analyse/SetUp.h"
#include "Analyse/ThreadDependence.h"
#include "Discover/Identity.h"
#include "Discover/InputNames.h"
#include "Discover/Lookup.h"
#include "Discover/Places.h"

#include "clang/AST/GlobalDecl.h"
#include "clang/AST/RecordLayout.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace apollo {
namespace {

using Kind = LoopVariable::Kind;
using Shape = PrivateVariable::Shape;

/// Null unless it is a std::vector of plain elements.
QualType elementOfVector(QualType Type, const ASTContext &Context) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class == nullptr ||
      !isPlainVector(*Class, Context.getTypeSizeInChars(Type).getQuantity()))
    return {};
  const QualType Element = cast<ClassTemplateSpecializationDecl>(Class)
                               ->getTemplateArgs()[0]
                               .getAsType();
  return Element.isTriviallyCopyableType(Context) ? Element : QualType();
}

Combiner asLogical(Combiner Combines) {
  if (Combines == Combiner::BitAnd)
    return Combiner::And;
  return Combines == Combiner::BitOr ? Combiner::Or : Combines;
}

PrivateVariable describe(const LoopVariable &Variable, QualType Type,
                         const ASTContext &Context, llvm::LLVMContext &IR) {
  if (Variable.Is == Kind::Shared)
    return {};
  PrivateVariable Result;
  Result.Name = Variable.Name;
  Result.Size = Context.getTypeSizeInChars(Type).getQuantity();
  Result.Alignment = Context.getTypeAlignInChars(Type).getAsAlign();
  Result.IsReadAfterwards = Variable.IsLastprivate;
  if (Variable.Is == Kind::Reduction) {
    Result.Is = Type->isArrayType()     ? Shape::ArrayOfTotals
                : Type->isPointerType() ? Shape::PointerToTotals
                                        : Shape::Total;
    const QualType Number = Context.getBaseElementType(
        Type->isPointerType() ? Type->getPointeeType() : Type);
    Result.Totals = {
        Type->isBooleanType() ? asLogical(Variable.Combines)
                              : Variable.Combines,
        Number->isRealFloatingType()
            ? llvm::Type::getFloatingPointTy(
                  IR, Context.getFloatTypeSemantics(Number))
            : llvm::Type::getIntNTy(IR, Context.getTypeSize(Number)),
        Number->isSignedIntegerType()};
  } else if (Type.isTriviallyCopyableType(Context)) {
    Result.Is = Shape::Plain;
  } else if (const QualType Element = elementOfVector(Type, Context);
             !Element.isNull()) {
    Result.Is = Shape::Vector;
    Result.Size = Context.getTypeSizeInChars(Element).getQuantity();
  }
  return Result;
}

/// Finds the members of a kernel's body that stand for a clause's variables.
void addMembers(const CXXRecordDecl *Class, std::int64_t Offset,
                const Directive &Written, SourceLoop &Loop) {
  if (Class == nullptr || Class->isLambda())
    return;
  const ASTContext &Context = Class->getASTContext();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
  const auto StartOf = [&](const FieldDecl *Field) {
    return static_cast<std::int64_t>(Context.getFieldOffset(Field) /
                                     Context.getCharWidth());
  };
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    addMembers(Parent, Offset + Layout.getBaseClassOffset(Parent).getQuantity(),
               Written, Loop);
  }
  const auto *Variable = instanceOf("apollo::detail::openmp::Variable", Class);
  for (const FieldDecl *Field : Class->fields()) {
    const CXXRecordDecl *Member = Field->getType()->getAsCXXRecordDecl();
    const std::int64_t Start = Offset + StartOf(Field);
    if (Variable == nullptr) {
      if (Field->getName() == "body")
        addMembers(Member, Start, Written, Loop);
      continue;
    }
    const std::string &Name =
        Written
            .Variables
                [Variable->getTemplateArgs()[0].getAsIntegral().getZExtValue()]
            .Name;
    Loop.Members[Field] = Name;
    if (isOpenMPTotal(Member))
      Loop.Contract.Reducers.push_back(
          {Start, Start + StartOf(lookUp<FieldDecl>(Member, "value")),
           cast<ClassTemplateSpecializationDecl>(Member)
               ->getTemplateArgs()[0]
               .getAsType()
               .getAsString(Context.getPrintingPolicy()),
           false, Name});
  }
}

void leave(SourceLoop &Loop, Refusal Why) {
  if (!Loop.NotTuned.empty())
    return;
  Loop.NotTuned = LeftToOpenMP;
  Loop.Refusals = {std::move(Why)};
}

/// One instance of one loop's body.
struct Launch {
  const CXXRecordDecl *Body;
  const Directive *Written;
  SourceLoop Loop;
  std::vector<PrivateUse> Uses{};
};

class LaunchFinder {
public:
  LaunchFinder(const ParsedFile &Parsed, const LoweredFile &File,
               const LoopFilter &Filter)
      : Parsed(Parsed), File(File), Filter(Filter),
        Context(File.Known.context()), Sources(Context.getSourceManager()) {}

  std::vector<DirectiveLoop> find() {
    for (const char *Name : {"parallel_for", "for_in_region"})
      if (const auto *Template = lookUp<FunctionTemplateDecl>(
              namespaceAt("apollo::omp", Context), Name))
        for (const FunctionDecl *Instance : Template->specializations())
          add(*Instance->getTemplateSpecializationArgs()
                   ->get(1)
                   .getAsType()
                   ->getAsCXXRecordDecl());

    std::vector<DirectiveLoop> Found;
    std::set<const Directive *> Seen;
    for (auto &[Instance, Launches] : ByInstance) {
      judge(*Instance.second, Parsed.Constructs[Instance.first], Launches);
      for (Launch &Each : Launches) {
        Seen.insert(Each.Written);
        Found.push_back({std::move(Each.Loop), Instance.first});
      }
    }
    for (const auto &[Number, Each] : llvm::enumerate(Parsed.Constructs))
      for (const Directive &Written : Each.Loops)
        if (Seen.count(&Written) == 0)
          Found.push_back({withoutLaunch(Written, Each), Number});
    return Found;
  }

private:
  SourceLoop loopOf(const Directive &Written, const CXXRecordDecl *Body) const {
    SourceLoop Loop;
    SourceLocation Location = locationOf(Written.Where, Sources);
    if (Location.isInvalid())
      Location = Sources.getLocForStartOfFile(Sources.getMainFileID());
    Loop.Site = Body != nullptr
                    ? LoopSite{Location, siteOfLambda(*Body).Enclosing}
                    : siteAt(Location, Context);
    Loop.Spelling = {"OpenMP", Written.Name, "", ""};
    if (Written.IsHostLoop)
      Loop.Contract.Runs = Policy::Tuned;
    Loop.NotTuned = Filter.whyNot(
        {{Label::Kind::File, Written.Where.File},
         {Label::Kind::Function, functionNameOf(Loop.Site.Enclosing)}});
    return Loop;
  }

  SourceLoop withoutLaunch(const Directive &Written,
                           const Construct &Whole) const {
    SourceLoop Loop = loopOf(Written, nullptr);
    if (Whole.WhyLeft && Written.IsHostLoop)
      leave(Loop, *Whole.WhyLeft);
    else if (Loop.NotTuned.empty())
      Loop.NotTuned = Whole.WhyLeft ? Whole.WhyLeft->Reason : NeverRun;
    return Loop;
  }

  void add(const CXXRecordDecl &Body) {
    const auto [Id, Offset] =
        Sources.getDecomposedExpansionLoc(Body.getLocation());
    const std::optional<std::size_t> Number = Parsed.Text.constructAt(
        Sources.getFileEntryRefForID(Id)->getName(), Offset);
    if (!Number)
      return;
    const auto *Tag =
        cast<ClassTemplateSpecializationDecl>(Body.getLambdaCallOperator()
                                                  ->getParamDecl(0)
                                                  ->getType()
                                                  ->getAsCXXRecordDecl());
    for (const Directive &Written : Parsed.Constructs[*Number].Loops)
      if (Tag->getTemplateArgs()[0].getAsIntegral() == Written.Number)
        ByInstance[{*Number, cast<CXXMethodDecl>(Body.getDeclContext())}]
            .push_back({&Body, &Written, loopOf(Written, &Body)});
  }

  llvm::Function *codeOf(const CXXMethodDecl &Operator) const {
    llvm::Function *Code = File.Generator.GetModule()->getFunction(
        File.Generator.GetMangledName(&Operator));
    return Code != nullptr && !Code->isDeclaration() ? Code : nullptr;
  }

  void judge(const CXXMethodDecl &SetUp, const Construct &Whole,
             MutableArrayRef<Launch> Launches) const {
    llvm::Function *Code = codeOf(SetUp);
    std::optional<Refusal> Why;
    if (Code != nullptr)
      Why = findSetUpDependence(*Code, [&](const llvm::Function &Callee) {
        return meaningOf(Callee);
      });
    for (Launch &Each : Launches) {
      bind(Each);
      if (Code == nullptr && Each.Loop.NotTuned.empty())
        Each.Loop.NotTuned = NeverRun;
      if (Why)
        leave(Each.Loop, *Why);
      if (Each.Loop.Bound == nullptr)
        leave(
            Each.Loop,
            {{},
             "its counter or a variable of its clauses has a type that Apollo "
             "cannot use here",
             "use numbers, and types that can be copied"});
      if (Each.Loop.NotTuned.empty())
        checkVariables(Each);
    }
    for (Launch &Each : Launches)
      checkAcrossLoops(Each, Whole, Launches);
  }

  void bind(Launch &Each) const {
    const auto *K = llvm::find_if(File.Kernels, [&](const Kernel &Other) {
      return Other.Callable->getAsCXXRecordDecl() == Each.Body;
    });
    if (K == File.Kernels.end())
      return;
    Each.Loop.Bound = K;
    LoopContract &Contract = Each.Loop.Contract;
    Contract.Runs = Policy::Tuned;
    Contract.AllowsLanes = Each.Written->IsSimd;
    Contract.UsesHostData = true;
    Contract.HasThreadGuarantees = true;
    Contract.PromisesOrder = Each.Written->PromisesOrder;
    Contract.HasStaticShares = Each.Written->HasStaticShares;
    Contract.CopiesBody = true;
    addMembers(K->Body->getAsCXXRecordDecl(), 0, *Each.Written, Each.Loop);
  }

  SetUpCall meaningOf(const llvm::Function &Callee) const {
    const auto *Function =
        Callee.getName().starts_with("_ZN6apollo3omp")
            ? dyn_cast_or_null<FunctionDecl>(
                  File.Generator.GetDeclForMangledName(Callee.getName()))
            : nullptr;
    if (Function == nullptr)
      return SetUpCall::Other;
    const std::string Name = Function->getNameAsString();
    if (Name == "Team" || Name == "~Team")
      return Name == "Team" ? SetUpCall::StartsTeam : SetUpCall::EndsTeam;
    if (Name == "parallel_for" || Name == "for_in_region")
      return SetUpCall::RunsLoop;
    if (Name == "shared")
      return SetUpCall::SharesVariable;
    if (Name != "firstprivate")
      return SetUpCall::Other;
    return elementOfVector(
               Function->getParamDecl(0)->getType().getNonReferenceType(),
               Context)
                   .isNull()
               ? SetUpCall::CopiesVariable
               : SetUpCall::CopiesVector;
  }

  void checkVariables(Launch &Each) const {
    const CXXMethodDecl &Operator = *Each.Body->getLambdaCallOperator();
    // Such a variable should be a parameter. Threads would share a capture.
    for (const LambdaCapture &Capture : Each.Body->captures())
      if (const ValueDecl *Captured =
              Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr;
          Captured != nullptr &&
          Captured->getDeclContext() == Each.Body->getDeclContext() &&
          !Captured->getType().isConstQualified())
        return leave(Each.Loop,
                     {{placeOf(Capture.getLocation(), Sources)},
                      "Apollo cannot follow this use of a private variable",
                      "declare the variable in the loop"});

    llvm::Function &Code = *codeOf(Operator);
    const std::vector<LoopVariable> &Listed = Each.Written->Variables;
    std::vector<PrivateVariable> Variables;
    bool AreAllChecked = true;
    std::uint64_t Stack = 0;
    for (const auto &[Variable, Parameter] :
         llvm::zip(Listed, Operator.parameters().take_back(Listed.size()))) {
      Variables.push_back(describe(Variable,
                                   Parameter->getType().getNonReferenceType(),
                                   Context, Code.getContext()));
      AreAllChecked &= Variables.back().Is != Shape::Unchecked ||
                       Variable.Is == Kind::Shared;
      if (Variable.Is != Kind::Reduction)
        Stack += Variables.back().Size;
    }
    if (std::optional<Refusal> Why = checkStack(Stack))
      return leave(Each.Loop, *Why);
    Each.Uses = findPrivateUses(Code, Variables);
    for (const PrivateUse &Use : Each.Uses) {
      if (Use.Dependence)
        leave(Each.Loop, *Use.Dependence);
      Each.Loop.Contract.HasScratchSpace |= AreAllChecked && Use.IsChanged;
    }
  }

  /// In a region, what one loop leaves in a thread's variable could reach the
  /// next loop, or the set-up.
  static void checkAcrossLoops(Launch &Writer, const Construct &Whole,
                               ArrayRef<Launch> All) {
    for (const auto &[Variable, Use] :
         llvm::zip(Writer.Written->Variables, Writer.Uses)) {
      if (Variable.OfRegion == 0 || !Use.IsChanged)
        continue;
      bool IsSeen = Whole.ReadAfterLoops.count(Variable.OfRegion) != 0;
      for (const Launch &Other : All)
        for (const auto &[Same, There] :
             llvm::zip(Other.Written->Variables, Other.Uses))
          IsSeen |= &Other != &Writer && Same.OfRegion == Variable.OfRegion &&
                    There.IsRead;
      if (IsSeen)
        leave(Writer.Loop,
              {{},
               "its region may go on with what each thread leaves in '" +
                   Variable.Name + "'",
               "use a reduction, or declare the variable in the loop"});
    }
  }

  const ParsedFile &Parsed;
  const LoweredFile &File;
  const LoopFilter &Filter;
  ASTContext &Context;
  const SourceManager &Sources;
  /// By the construct, and the instance of its set-up.
  llvm::MapVector<std::pair<std::size_t, const CXXMethodDecl *>,
                  std::vector<Launch>>
      ByInstance;
};

} // namespace

std::vector<DirectiveLoop> findLaunches(const ParsedFile &Parsed,
                                        const LoweredFile &File,
                                        const LoopFilter &Filter) {
  return LaunchFinder(Parsed, File, Filter).find();
}

bool isOpenMPTotal(const CXXRecordDecl *Class) {
  return instanceOf("apollo::detail::openmp::Total", Class) != nullptr;
}

} // namespace apollo
