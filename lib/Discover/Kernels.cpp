#include "Discover/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace apollo {
namespace {

using Specialization = ClassTemplateSpecializationDecl;

template <class Wanted>
Wanted *lookUp(const DeclContext *Scope, StringRef Name) {
  return Scope == nullptr
             ? nullptr
             : Scope->lookup(&Scope->getParentASTContext().Idents.get(Name))
                   .template find_first<Wanted>();
}

NamespaceDecl *apolloNamespace(ASTContext &Context) {
  return lookUp<NamespaceDecl>(Context.getTranslationUnitDecl(), "apollo");
}

std::vector<const Specialization *> instantiationsOf(StringRef Name,
                                                     ASTContext &Context) {
  const auto *Detail =
      lookUp<NamespaceDecl>(apolloNamespace(Context), "detail");
  const auto *Template = lookUp<ClassTemplateDecl>(
      Detail != nullptr ? Detail->getAnonymousNamespace() : nullptr, Name);
  std::vector<const Specialization *> Found;
  if (Template != nullptr)
    for (const Specialization *Instance : Template->specializations())
      if (Instance->hasDefinition())
        Found.push_back(Instance);
  return Found;
}

const Specialization *argumentOf(const Specialization *Instance,
                                 unsigned Number) {
  return cast<Specialization>(Instance->getTemplateArgs()[Number]
                                  .getAsType()
                                  ->getAsCXXRecordDecl()
                                  ->getCanonicalDecl());
}

llvm::DenseMap<const Decl *, const Specialization *>
byFirstArgument(StringRef Name, ASTContext &Context) {
  llvm::DenseMap<const Decl *, const Specialization *> Result;
  for (const Specialization *Instance : instantiationsOf(Name, Context))
    Result[argumentOf(Instance, 0)] = Instance;
  return Result;
}

std::optional<Policy> policyOf(QualType Tag) {
  const CXXRecordDecl *Record = Tag->getAsCXXRecordDecl();
  const auto *Found =
      llvm::find(PolicyNames, Record != nullptr ? Record->getName() : "");
  if (Found == PolicyNames.end())
    return std::nullopt;
  return static_cast<Policy>(Found - PolicyNames.begin());
}

bool launches(const FunctionDecl &Forall, const Kernel &K,
              ASTContext &Context) {
  const TemplateArgumentList &Arguments =
      *Forall.getTemplateSpecializationArgs();
  QualType Body = Arguments.asArray().back().getAsType().getNonReferenceType();
  if (Body->isFunctionType())
    Body = Context.getPointerType(Body);
  const QualType Indices = Arguments[1].getAsType();
  return policyOf(Arguments[0].getAsType()) == K.Runs &&
         Context.hasSameType(Body, K.Callable) &&
         (Context.hasSameType(Indices, K.Index) ||
          (!Indices->isRecordType() && !K.Index->isRecordType()));
}

SourceLocation firstCall(const Kernel &K, ASTContext &Context) {
  const auto Overloads =
      apolloNamespace(Context)->lookup(&Context.Idents.get("forall"));
  for (const NamedDecl *Overload : Overloads)
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Overload))
      for (const FunctionDecl *Call : Template->specializations())
        if (launches(*Call, K, Context) &&
            isUserCode(Call->getPointOfInstantiation(), Context))
          return Call->getPointOfInstantiation();
  return Overloads.front()->getLocation();
}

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

QualType callableIn(QualType Body, ASTContext &Context) {
  const auto *Wrapper =
      dyn_cast_or_null<Specialization>(Body->getAsCXXRecordDecl());
  const auto *Detail =
      lookUp<NamespaceDecl>(apolloNamespace(Context), "detail");
  if (Wrapper == nullptr ||
      !declaresSameEntity(Wrapper->getSpecializedTemplate(),
                          lookUp<ClassTemplateDecl>(Detail, "Boxed")))
    return Body;
  return Wrapper->getTemplateArgs()[0].getAsType().getNonReferenceType();
}

void locate(Kernel &K, ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const CXXRecordDecl *Record = K.Callable->getAsCXXRecordDecl();
  const bool IsLambda = Record != nullptr && Record->isLambda();
  const SourceLocation Written =
      IsLambda ? Record->getLocation() : firstCall(K, Context);
  K.Location = Sources.getExpansionLoc(Written);
  if (!IsLambda) {
    K.Enclosing =
        functionAround(Written, *Context.getTranslationUnitDecl(), Sources);
    return;
  }
  for (const DeclContext *Scope = Record->getDeclContext();
       Scope != nullptr && K.Enclosing == nullptr; Scope = Scope->getParent())
    if (!isLambdaCallOperator(Scope))
      K.Enclosing = dyn_cast<FunctionDecl>(Scope);
}

} // namespace

std::vector<Kernel> findKernels(ASTContext &Context) {
  const auto Probes = byFirstArgument("Probed", Context);
  const auto Plans = byFirstArgument("Plan", Context);
  std::vector<Kernel> Kernels;
  for (const Specialization *Binding : instantiationsOf("Binding", Context)) {
    const Specialization *Key = argumentOf(Binding, 0);
    const Specialization *Loop = argumentOf(Binding, 1);
    const auto Number = [&](unsigned Position) {
      return static_cast<std::uint32_t>(
          Key->getTemplateArgs()[Position].getAsIntegral().getZExtValue());
    };
    const TemplateArgumentList &Parts = Loop->getTemplateArgs();

    Kernel K{};
    K.Site = Number(0);
    K.Ordinal = Number(1);
    K.Runs = policyOf(Parts[0].getAsType()).value_or(Policy::Serial);
    K.Index = Parts[1].getAsType();
    K.Body = Parts[2].getAsType();
    K.Callable = callableIn(K.Body, Context);
    locate(K, Context);
    K.Iteration = lookUp<FunctionDecl>(Probes.lookup(Loop), "iteration");
    if (const auto *Planned =
            lookUp<EnumConstantDecl>(Plans.lookup(Key), "fingerprint"))
      K.PlannedFingerprint = Planned->getInitVal().getZExtValue();
    Kernels.push_back(K);
  }

  const SourceManager &Sources = Context.getSourceManager();
  llvm::sort(Kernels, [&](const Kernel &A, const Kernel &B) {
    if (A.Location != B.Location)
      return Sources.isBeforeInTranslationUnit(A.Location, B.Location);
    return std::tie(A.Ordinal, A.Site) < std::tie(B.Ordinal, B.Site);
  });
  return Kernels;
}

bool isUserCode(SourceLocation Location, ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  if (Location.isInvalid() || Sources.isInSystemHeader(Location))
    return false;
  const auto FileOf = [&](SourceLocation At) {
    return StringRef(Sources.getPresumedLoc(At).getFilename());
  };
  const auto *Forall =
      lookUp<FunctionTemplateDecl>(apolloNamespace(Context), "forall");
  const StringRef Header = FileOf(Forall->getLocation());
  const StringRef Folder = llvm::sys::path::parent_path(Header);
  return !FileOf(Location).starts_with((Folder + "/").str());
}

} // namespace apollo
