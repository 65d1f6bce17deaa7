#include "Discover/Kernels.h"

#include "Discover/Lookup.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeOrdering.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace apollo {
namespace {

using Specialization = ClassTemplateSpecializationDecl;

std::vector<const Specialization *> instantiationsOf(StringRef Name,
                                                     ASTContext &Context) {
  const auto *Detail = namespaceAt("apollo::detail", Context);
  const auto *Template = lookUp<ClassTemplateDecl>(
      Detail != nullptr ? Detail->getAnonymousNamespace() : nullptr, Name);
  std::vector<const Specialization *> Found;
  if (Template != nullptr)
    for (const Specialization *Instance : Template->specializations())
      if (Instance->hasDefinition() && !Instance->isInvalidDecl())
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

/// By the types of the body and the index.
llvm::DenseMap<std::pair<QualType, QualType>, const FunctionDecl *>
findIterations(ASTContext &Context) {
  llvm::DenseMap<std::pair<QualType, QualType>, const FunctionDecl *> Found;
  if (const auto *Template = lookUp<FunctionTemplateDecl>(
          namespaceAt("apollo::detail", Context), "iterate"))
    for (const FunctionDecl *Instance : Template->specializations()) {
      const auto &Arguments = *Instance->getTemplateSpecializationArgs();
      Found[{Arguments[0].getAsType(), Arguments[1].getAsType()}] =
          Instance->getDefinition();
    }
  return Found;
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
      namespaceAt("apollo", Context)->lookup(&Context.Idents.get("forall"));
  for (const NamedDecl *Overload : Overloads)
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Overload))
      for (const FunctionDecl *Call : Template->specializations())
        if (launches(*Call, K, Context) &&
            isUserCode(Call->getPointOfInstantiation(), Context))
          return Call->getPointOfInstantiation();
  // A macro may have renamed it.
  return Overloads.empty() ? namespaceAt("apollo", Context)->getLocation()
                           : Overloads.front()->getLocation();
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

QualType callableIn(QualType Body) {
  for (const auto &[Name, Position] : {std::pair{"apollo::detail::Boxed", 0U},
                                       {"apollo::detail::raja::Adapted", 0U},
                                       {"RAJA::detail::icount_adapter", 1U}})
    if (const auto *Wrapper = instanceOf(Name, Body->getAsCXXRecordDecl()))
      return callableIn(Wrapper->getTemplateArgs()[Position]
                            .getAsType()
                            .getNonReferenceType());
  return Body;
}

void locate(Kernel &K, ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const CXXRecordDecl *Record = K.Callable->getAsCXXRecordDecl();
  const bool IsLambda = Record != nullptr && Record->isLambda();
  const SourceLocation Written =
      IsLambda ? Record->getLocation() : firstCall(K, Context);
  K.Location = Sources.getExpansionLoc(Written);
  K.Enclosing =
      IsLambda
          ? apollo::functionAround(*Record)
          : functionAround(Written, *Context.getTranslationUnitDecl(), Sources);
}

/// Up to and including the last `Folder` in the path of a declaration's file.
StringRef folderOf(const Decl *Landmark, StringRef Folder,
                   const SourceManager &Sources) {
  if (Landmark == nullptr)
    return "";
  const StringRef Path =
      Sources.getPresumedLoc(Landmark->getLocation()).getFilename();
  const std::size_t At = Path.rfind(Folder);
  return At == StringRef::npos ? Path : Path.take_front(At + Folder.size());
}

} // namespace

std::vector<Kernel> findKernels(ASTContext &Context) {
  const auto Probes = byFirstArgument("Probed", Context);
  const auto Plans = byFirstArgument("Plan", Context);
  const auto Iterations = findIterations(Context);
  std::vector<Kernel> Kernels;
  for (const Specialization *Binding : instantiationsOf("BindKey", Context)) {
    const Specialization *Loop = argumentOf(Binding, 0);
    const Specialization *Key =
        argumentOf(cast<Specialization>(
                       Binding->bases_begin()->getType()->getAsCXXRecordDecl()),
                   0);
    const TemplateArgumentList &Parts = Loop->getTemplateArgs();

    Kernel K{};
    K.Key = Key->getTemplateArgs()[0].getAsIntegral().getZExtValue();
    K.Arrival = Binding->getTemplateArgs()[1].getAsIntegral().getZExtValue();
    const CXXRecordDecl *Tag = Parts[0].getAsType()->getAsCXXRecordDecl();
    K.IsRaja = Tag != nullptr && Tag->getName().starts_with("raja_");
    K.PromisesOrder = K.IsRaja && Tag->getName() == "raja_scheduled_exec";
    K.Runs = policyOf(Parts[0].getAsType())
                 .value_or(K.IsRaja ? Policy::Tuned : Policy::Serial);
    K.Index = Parts[1].getAsType();
    K.Body = Parts[2].getAsType();
    K.Callable = callableIn(K.Body);
    locate(K, Context);
    if (const auto *Index = lookUp<TypedefNameDecl>(Loop->getDefinition()
                                                        ->bases_begin()
                                                        ->getType()
                                                        ->getAsCXXRecordDecl(),
                                                    "Index"))
      K.Call = Iterations.lookup(
          {K.Body, Index->getUnderlyingType().getCanonicalType()});
    K.Iteration = lookUp<FunctionDecl>(Probes.lookup(Loop), "iteration");
    K.Copy = lookUp<FunctionDecl>(Probes.lookup(Loop), "copy");
    if (const auto *Planned =
            lookUp<EnumConstantDecl>(Plans.lookup(Key), "fingerprint"))
      K.PlannedFingerprint = Planned->getInitVal().getZExtValue();
    Kernels.push_back(K);
  }

  const SourceManager &Sources = Context.getSourceManager();
  llvm::sort(Kernels, [&](const Kernel &A, const Kernel &B) {
    if (A.Location != B.Location)
      return Sources.isBeforeInTranslationUnit(A.Location, B.Location);
    return std::pair(llvm::Lo_32(A.Arrival), A.Arrival) <
           std::pair(llvm::Lo_32(B.Arrival), B.Arrival);
  });
  return Kernels;
}

const FunctionDecl *functionAround(const CXXRecordDecl &Lambda) {
  for (const DeclContext *Scope = Lambda.getDeclContext(); Scope != nullptr;
       Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope);
        Function != nullptr && !isLambdaCallOperator(Scope))
      return Function;
  return nullptr;
}

bool isUserCode(SourceLocation Location, ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  if (Location.isInvalid() || Sources.isInSystemHeader(Location))
    return false;
  const StringRef File = Sources.getPresumedLoc(Location).getFilename();
  const auto IsIn = [&](StringRef Library, StringRef Landmark) {
    const StringRef Folder =
        folderOf(lookUp<TemplateDecl>(namespaceAt(Library, Context), Landmark),
                 (Library + "/").str(), Sources);
    return !Folder.empty() && File.starts_with(Folder);
  };
  return !IsIn("apollo", "forall") && !IsIn("RAJA", "PolicyBaseT");
}

} // namespace apollo
