#include "FrontEnd/Raja/Policies.h"

#include "Discover/Lookup.h"
#include "FrontEnd/Raja/EntryPoints.h"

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

/// RAJA's names are aliases, which leave no trace in the type. `Start` is as in
/// `omp_for_`.
std::string scheduledName(const std::string &Start,
                          const CXXRecordDecl &Schedule) {
  const auto Chunked = [&](const std::string &Kind,
                           const TemplateArgument &Of) {
    const int64_t Chunk = Of.getAsIntegral().getExtValue();
    return Start + Kind + "_exec<" + (Chunk > 0 ? std::to_string(Chunk) : "") +
           ">";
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
  return Start + (Schedule.getName() == "Runtime" ? "runtime_exec" : "exec");
}

bool isParallel(const CXXRecordDecl &Policy) {
  if (scheduleOf(&Policy) != nullptr ||
      instanceOf("RAJA::PolicyBaseT", &Policy) != nullptr)
    return true;
  const StringRef Name = Policy.getName();
  return outermostNamespaceOf(Policy) == "RAJA" && !Name.contains("reduce") &&
         llvm::any_of(std::array{"omp_", "cuda_", "hip_", "sycl_"},
                      [&](StringRef Start) { return Name.starts_with(Start); });
}

QualType parallelPolicyIn(ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Argument : Arguments) {
    QualType Found;
    if (Argument.getKind() == TemplateArgument::Type)
      Found = apollo::parallelPolicyIn(Argument.getAsType());
    else if (Argument.getKind() == TemplateArgument::Pack)
      Found = parallelPolicyIn(Argument.getPackAsArray());
    if (!Found.isNull())
      return Found;
  }
  return {};
}

} // namespace

QualType parallelPolicyIn(QualType Policies) {
  const CXXRecordDecl *Class = classOf(Policies);
  if (Class == nullptr || isParallel(*Class))
    return Class != nullptr ? Policies : QualType();
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (Instance == nullptr)
    return {};
  const QualType Found =
      parallelPolicyIn(Instance->getTemplateArgs().asArray());
  return !Found.isNull() && asIndexSetPolicy(Policies) != nullptr ? Policies
                                                                  : Found;
}

std::string whySequential(QualType Policy) {
  const std::string Name = policyNameOf(forSegments(Policy));
  if (Name == "seq_exec")
    return "seq_exec does not promise that the iterations are independent";
  if (Name == "simd_exec")
    return "simd_exec does not promise that threads may share the iterations";
  return "no policy of it promises independent iterations";
}

bool isDevicePolicy(QualType Policy) {
  const std::string Name = policyNameOf(forSegments(Policy));
  return llvm::any_of(
      std::array{"omp_target_", "cuda_", "hip_", "sycl_"},
      [&](StringRef Start) { return StringRef(Name).starts_with(Start); });
}

std::string policyNameOf(QualType Policy) {
  if (const auto *OfSet = asIndexSetPolicy(Policy))
    return "ExecPolicy<" +
           policyNameOf(OfSet->getTemplateArgs()[0].getAsType()) + ", " +
           policyNameOf(forSegments(Policy)) + ">";
  const CXXRecordDecl *Class = classOf(Policy);
  if (instanceOf("RAJA::PolicyBaseT", Class) != nullptr) {
    const CXXRecordDecl *Schedule = scheduleOf(Class);
    return Schedule != nullptr ? scheduledName("omp_parallel_for_", *Schedule)
                               : "omp_parallel_exec";
  }
  if (Class == nullptr)
    return "";
  StringRef Name = Class->getName();
  if (const auto *Shared = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Shared != nullptr && Name.consume_back("schedule_exec"))
    return scheduledName(Name.str(),
                         *classOf(Shared->getTemplateArgs()[0].getAsType()));
  return Name.str();
}

} // namespace apollo
