#include "Discover/Kernels.h"

#include "Discover/Lookup.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeOrdering.h"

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

} // namespace

std::vector<Kernel> findKernels(const Libraries &Known) {
  ASTContext &Context = Known.context();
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
    K.Ordinal = Binding->getTemplateArgs()[1].getAsIntegral().getZExtValue();
    K.PolicyTag = Parts[0].getAsType()->getAsCXXRecordDecl();
    K.Index = Parts[1].getAsType();
    K.Body = Parts[2].getAsType();
    K.Callable = Known.callableIn(K.Body);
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
  return Kernels;
}

bool isMetBefore(const Kernel &A, const Kernel &B) {
  return std::pair(llvm::Lo_32(A.Ordinal), A.Ordinal) <
         std::pair(llvm::Lo_32(B.Ordinal), B.Ordinal);
}

} // namespace apollo
