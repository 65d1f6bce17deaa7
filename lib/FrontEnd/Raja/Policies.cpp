#include "FrontEnd/Raja/Policies.h"

#include "Discover/Lookup.h"

using namespace clang;

namespace apollo {
namespace {

const CXXRecordDecl *classOf(QualType Type) {
  return Type.isNull() ? nullptr
                       : Type.getNonReferenceType()->getAsCXXRecordDecl();
}

const ClassTemplateSpecializationDecl *asIndexSetPolicy(QualType Policy) {
  return instanceOf("RAJA::policy::indexset::ExecPolicy", classOf(Policy));
}

QualType forSegments(QualType Policy) {
  const auto *OfSet = asIndexSetPolicy(Policy);
  return OfSet != nullptr ? OfSet->getTemplateArgs()[1].getAsType() : Policy;
}

bool wrapsWorksharing(const TemplateArgument &Trait) {
  const auto *Wrapper = instanceOf("RAJA::wrapper", classOf(Trait.getAsType()));
  return Wrapper != nullptr &&
         instanceOf("RAJA::policy::omp::omp_for_schedule_exec",
                    classOf(Wrapper->getTemplateArgs()[0].getAsType())) !=
             nullptr;
}

} // namespace

bool isParallelFor(QualType Policy) {
  const CXXRecordDecl *Class = classOf(forSegments(Policy));
  if (const auto *Base = instanceOf("RAJA::PolicyBaseT", Class))
    return llvm::any_of(
        Base->getTemplateArgs().asArray().back().getPackAsArray(),
        wrapsWorksharing);
  return Class != nullptr && Class->hasDefinition() &&
         llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           return isParallelFor(Base.getType());
         });
}

std::string whyNotTuned(QualType Policy) {
  const std::string Name = policyNameOf(forSegments(Policy));
  const auto StartsWith = [&](StringRef Prefix) {
    return StringRef(Name).starts_with(Prefix);
  };
  if (Name == "seq_exec")
    return "seq_exec does not promise that the iterations are independent";
  if (Name == "simd_exec")
    return "simd_exec does not promise that threads may share the iterations";
  if (StartsWith("omp_for_"))
    return "it is bound to the threads of the parallel region around it";
  if (llvm::any_of(std::array{"omp_target_", "cuda_", "hip_", "sycl_"},
                   StartsWith))
    return "its pointers are a device's";
  return "its policy is not known to promise independent iterations";
}

std::string policyNameOf(QualType Policy) {
  if (const auto *OfSet = asIndexSetPolicy(Policy))
    return "ExecPolicy<" +
           policyNameOf(OfSet->getTemplateArgs()[0].getAsType()) + ", " +
           policyNameOf(forSegments(Policy)) + ">";
  const CXXRecordDecl *Class = classOf(Policy);
  if (instanceOf("RAJA::PolicyBaseT", Class) != nullptr)
    return isParallelFor(Policy) ? "omp_parallel_for_exec"
                                 : "omp_parallel_exec";
  return Class != nullptr ? Class->getNameAsString() : "";
}

} // namespace apollo
