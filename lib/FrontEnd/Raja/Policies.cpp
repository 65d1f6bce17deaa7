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

/// Of a parallel-for policy. Null for any other.
const CXXRecordDecl *scheduleOf(const CXXRecordDecl *Policy) {
  if (const auto *Base = instanceOf("RAJA::PolicyBaseT", Policy)) {
    for (const TemplateArgument &Trait :
         Base->getTemplateArgs().asArray().back().getPackAsArray())
      if (const auto *Wrapper =
              instanceOf("RAJA::wrapper", classOf(Trait.getAsType())))
        if (const auto *For =
                instanceOf("RAJA::policy::omp::omp_for_schedule_exec",
                           classOf(Wrapper->getTemplateArgs()[0].getAsType())))
          return classOf(For->getTemplateArgs()[0].getAsType());
  } else if (Policy != nullptr && Policy->hasDefinition()) {
    for (const CXXBaseSpecifier &Base : Policy->bases())
      if (const auto *Schedule = scheduleOf(classOf(Base.getType())))
        return Schedule;
  }
  return nullptr;
}

/// RAJA's names are aliases, which leave no trace in the type.
std::string parallelForName(const CXXRecordDecl &Schedule) {
  const auto Chunked = [](const std::string &Kind, const TemplateArgument &Of) {
    const int64_t Chunk = Of.getAsIntegral().getExtValue();
    return "omp_parallel_for_" + Kind + "_exec<" +
           (Chunk > 0 ? std::to_string(Chunk) : "") + ">";
  };
  if (const auto *Static = instanceOf("RAJA::policy::omp::Static", &Schedule))
    return Chunked("static", Static->getTemplateArgs()[0]);
  if (const auto *Other =
          instanceOf("RAJA::policy::omp::internal::Schedule", &Schedule)) {
    constexpr int64_t OmpSchedGuided = 3;
    const auto &Arguments = Other->getTemplateArgs();
    return Chunked(Arguments[0].getAsIntegral() == OmpSchedGuided ? "guided"
                                                                  : "dynamic",
                   Arguments[1]);
  }
  return Schedule.getName() == "Runtime" ? "omp_parallel_for_runtime_exec"
                                         : "omp_parallel_for_exec";
}

} // namespace

bool isParallelFor(QualType Policy) {
  return scheduleOf(classOf(forSegments(Policy))) != nullptr;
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
  if (instanceOf("RAJA::PolicyBaseT", Class) != nullptr) {
    const CXXRecordDecl *Schedule = scheduleOf(Class);
    return Schedule != nullptr ? parallelForName(*Schedule)
                               : "omp_parallel_exec";
  }
  return Class != nullptr ? Class->getNameAsString() : "";
}

} // namespace apollo
