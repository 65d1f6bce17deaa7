#include "Raja/Loops.h"

#include "Discover/Identity.h"
#include "Discover/Lookup.h"
#include "Discover/Places.h"
#include "Raja/Closure.h"
#include "Raja/Policies.h"

using namespace clang;

namespace apollo {
namespace {

bool leadsTo(const RajaLoop &Loop, const Kernel &K) {
  return K.IsRaja &&
         Loop.Body == K.Callable.getCanonicalType().getUnqualifiedType() &&
         (Loop.Policy.isNull() || isParallelFor(Loop.Policy));
}

RajaSource sourceOf(const RajaCall &Call) {
  return {
      Call.EntryPoint, policyNameOf(Call.Policy), Call.Name.value_or(""), {}};
}

void addLabels(SourceLocation Location, const FunctionDecl *Function,
               const SourceManager &Sources, std::vector<Label> &Labels) {
  Labels.push_back({Label::Kind::File, placeOf(Location, Sources).File});
  Labels.push_back({Label::Kind::Function, functionNameOf(Function)});
}

/// A wrapper's own lambda is in every loop, so the ones in it count as well.
void addCapturedLambdas(const CXXRecordDecl *Lambda,
                        std::vector<Label> &Labels) {
  if (Lambda == nullptr || !Lambda->isLambda())
    return;
  addLabels(Lambda->getLocation(), functionAround(*Lambda),
            Lambda->getASTContext().getSourceManager(), Labels);
  for (const FieldDecl *Capture : Lambda->fields())
    addCapturedLambdas(
        Capture->getType().getNonReferenceType()->getAsCXXRecordDecl(), Labels);
}

} // namespace

bool leadsToAny(const RajaLoop &Loop, ArrayRef<Kernel> Kernels) {
  return llvm::any_of(Kernels,
                      [&](const Kernel &K) { return leadsTo(Loop, K); });
}

RajaLoops::RajaLoops(ASTContext &Context, const LoopFilter &Filter)
    : Context(Context), Filter(Filter) {
  if (namespaceAt("apollo::detail::raja", Context) != nullptr)
    Calls = findRajaCalls(Context);
}

const RajaCall *RajaLoops::callOf(const Kernel &K) const {
  const auto Found = llvm::find_if(
      Calls, [&](const RajaCall &Call) { return leadsTo(Call, K); });
  return Found != Calls.end() ? &*Found : nullptr;
}

void RajaLoops::locate(Kernel &K) const {
  const CXXRecordDecl *Class = K.Callable->getAsCXXRecordDecl();
  if (const RajaCall *Call = callOf(K);
      Call != nullptr && (Class == nullptr || !Class->isLambda())) {
    K.Location = Call->Location;
    K.Enclosing = Call->Enclosing;
  }
}

void RajaLoops::describe(const Kernel &K, KernelPlan &Plan) {
  const SourceManager &Sources = Context.getSourceManager();
  std::vector<Label> Labels;
  addLabels(K.Location, K.Enclosing, Sources, Labels);
  addCapturedLambdas(K.Callable->getAsCXXRecordDecl(), Labels);
  for (const RajaCall &Call : Calls) {
    if (!leadsTo(Call, K))
      continue;
    addLabels(Call.Location, Call.Enclosing, Sources, Labels);
    if (Call.Name && !Call.Name->empty())
      Labels.push_back({Label::Kind::Name, *Call.Name});
    if (!Call.Name && Filter.usesNames())
      warn(Call.Location,
           "this loop's RAJA::Name is not a constant, so no name: pattern "
           "picks it; pick it by its file or function");
  }

  RajaClosure Closure = examineClosure(K.Body, Context);
  const RajaCall *First = callOf(K);
  Plan.Raja =
      First != nullptr ? sourceOf(*First) : RajaSource{"forall", "", "", {}};
  Plan.Raja->Reducers = std::move(Closure.Reducers);
  Plan.NotTuned = Filter.whyNot(Labels);
  if (Plan.NotTuned.empty() && !Closure.RigidPolicy.empty())
    Plan.NotTuned = "a reducer with the policy " + Closure.RigidPolicy +
                    " needs the threads that RAJA would use";
}

std::vector<std::pair<SourceLocation, KernelPlan>>
RajaLoops::others(ArrayRef<Kernel> Kernels) {
  std::vector<std::pair<SourceLocation, KernelPlan>> Found;
  for (const RajaCall &Call : Calls) {
    if (leadsToAny(Call, Kernels))
      continue;
    KernelPlan Plan;
    Plan.HasKey = false;
    Plan.Location = placeOf(Call.Location, Context.getSourceManager());
    Plan.Function = functionNameOf(Call.Enclosing);
    Plan.Raja = sourceOf(Call);
    Plan.NotTuned = whyNoKernel(Call);
    Found.emplace_back(Call.Location, std::move(Plan));
  }
  return Found;
}

std::string RajaLoops::whyNoKernel(const RajaCall &Call) {
  if (Call.Body.isNull())
    return "only a forall is";
  if (Call.Policy.isNull())
    return "none of its policies promises independent iterations";
  if (!isParallelFor(Call.Policy))
    return whyNotTuned(Call.Policy);
  if (lookUp<FunctionDecl>(namespaceAt("apollo::detail::raja", Context),
                           "is_off") != nullptr)
    return "its body or a parameter is of a kind that Apollo does not know, or "
           "it was instantiated in a precompiled header";
  constexpr const char *OtherVersion = "this RAJA is not version 2025.09";
  if (!std::exchange(HasWarnedOfVersion, true))
    warn(Call.Location, std::string("no RAJA loop is tuned: ") + OtherVersion);
  return OtherVersion;
}

void RajaLoops::warn(SourceLocation Location, std::string Message) {
  Warnings.push_back(
      {placeOf(Location, Context.getSourceManager()), std::move(Message)});
}

} // namespace apollo
