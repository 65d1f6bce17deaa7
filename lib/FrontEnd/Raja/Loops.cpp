#include "FrontEnd/Raja/Loops.h"

#include "Discover/Identity.h"
#include "Discover/Lookup.h"
#include "Discover/Places.h"
#include "FrontEnd/Raja/Closure.h"
#include "FrontEnd/Raja/Policies.h"

using namespace clang;

namespace apollo {
namespace {

constexpr const char *OtherVersion = "this RAJA is not version 2025.09";

/// The tags are those of apollo/detail/raja/policies.hpp.
bool isRajaKernel(const Kernel &K) {
  return K.PolicyTag != nullptr && K.PolicyTag->getName().starts_with("raja_");
}

bool leadsTo(const RajaLoop &Loop, const Kernel &K) {
  return isRajaKernel(K) &&
         Loop.Body == K.Callable.getCanonicalType().getUnqualifiedType() &&
         (Loop.Policy.isNull() || isParallelFor(Loop.Policy));
}

LoopSpelling spellingOf(const RajaCall &Call) {
  return {"RAJA", "RAJA::" + Call.EntryPoint, policyNameOf(Call.Policy),
          Call.Name.value_or("")};
}

void addLabels(const LoopSite &Site, const SourceManager &Sources,
               std::vector<Label> &Labels) {
  Labels.push_back({Label::Kind::File, placeOf(Site.Location, Sources).File});
  Labels.push_back({Label::Kind::Function, functionNameOf(Site.Enclosing)});
}

/// A wrapper's own lambda is in every loop, so the ones in it count as well.
void addCapturedLambdas(const CXXRecordDecl *Lambda,
                        std::vector<Label> &Labels) {
  if (Lambda == nullptr || !Lambda->isLambda())
    return;
  addLabels(siteOfLambda(*Lambda), Lambda->getASTContext().getSourceManager(),
            Labels);
  for (const FieldDecl *Capture : Lambda->fields())
    addCapturedLambdas(
        Capture->getType().getNonReferenceType()->getAsCXXRecordDecl(), Labels);
}

std::vector<Label> labelsOf(const Kernel &K, const LoopSite &Site,
                            ArrayRef<const RajaCall *> Calls,
                            const SourceManager &Sources) {
  std::vector<Label> Labels;
  addLabels(Site, Sources, Labels);
  addCapturedLambdas(K.Callable->getAsCXXRecordDecl(), Labels);
  for (const RajaCall *Call : Calls) {
    addLabels(Call->Site, Sources, Labels);
    if (std::string Name = Call->Name.value_or(""); !Name.empty())
      Labels.push_back({Label::Kind::Name, std::move(Name)});
  }
  return Labels;
}

SourceLoop loopOfKernel(const Kernel &K, ArrayRef<RajaCall> AllCalls,
                        const Libraries &Known, const LoopFilter &Filter) {
  SmallVector<const RajaCall *> Calls;
  for (const RajaCall &Call : AllCalls)
    if (leadsTo(Call, K))
      Calls.push_back(&Call);
  RajaClosure Closure = examineClosure(K.Body, Known);

  SourceLoop Loop;
  Loop.Bound = &K;
  Loop.Site = siteOf(K, [&] {
    return Calls.empty() ? std::nullopt : std::optional(Calls.front()->Site);
  });
  Loop.Spelling = Calls.empty() ? LoopSpelling{"RAJA", "RAJA::forall", "", ""}
                                : spellingOf(*Calls.front());
  Loop.Contract.Runs = Policy::Tuned;
  Loop.Contract.UsesHostData = true;
  Loop.Contract.HasThreadGuarantees = true;
  Loop.Contract.PromisesOrder = K.PolicyTag->getName() == "raja_scheduled_exec";
  Loop.Contract.CopiesBody = true;
  Loop.Contract.Reducers = std::move(Closure.Reducers);
  Loop.NotTuned = Filter.whyNot(
      labelsOf(K, Loop.Site, Calls, Known.context().getSourceManager()));
  if (Loop.NotTuned.empty() && !Closure.UntunablePolicy.empty())
    Loop.NotTuned = "a reducer with the policy " + Closure.UntunablePolicy +
                    " needs the threads that RAJA would use";
  return Loop;
}

std::string whyNoKernel(const RajaCall &Call, const NamespaceDecl &Routing) {
  if (Call.Body.isNull())
    return "only a forall is";
  if (Call.Policy.isNull())
    return "none of its policies promises independent iterations";
  if (!isParallelFor(Call.Policy))
    return whyNotTuned(Call.Policy);
  if (lookUp<CXXRecordDecl>(&Routing, "RunningSet") != nullptr)
    return "its body or a parameter is of a kind that Apollo does not know, or "
           "it was instantiated in a precompiled header";
  return OtherVersion;
}

} // namespace

bool leadsToAny(const RajaLoop &Loop, ArrayRef<Kernel> Kernels) {
  return llvm::any_of(Kernels,
                      [&](const Kernel &K) { return leadsTo(Loop, K); });
}

FoundLoops findRajaLoops(const Libraries &Known, ArrayRef<Kernel> Kernels,
                         const LoopFilter &Filter) {
  FoundLoops Found;
  const NamespaceDecl *Routing =
      namespaceAt("apollo::detail::raja", Known.context());
  if (Routing == nullptr)
    return Found;
  const std::vector<RajaCall> Calls = findRajaCalls(Known);
  for (const Kernel &K : Kernels)
    if (isRajaKernel(K))
      Found.Loops.push_back(loopOfKernel(K, Calls, Known, Filter));

  const auto Warn = [&](const RajaCall &Call, std::string Message) {
    Found.Warnings.push_back(
        {placeOf(Call.Site.Location, Known.context().getSourceManager()),
         std::move(Message)});
  };
  bool HasWarnedOfVersion = false;
  for (const RajaCall &Call : Calls) {
    if (leadsToAny(Call, Kernels)) {
      if (!Call.Name && Filter.usesNames())
        Warn(Call, "this loop's RAJA::Name is not a constant, so no name: "
                   "pattern picks it; pick it by its file or function");
      continue;
    }
    const std::string Why = whyNoKernel(Call, *Routing);
    Found.Loops.push_back({nullptr, Call.Site, spellingOf(Call), {}, Why});
    if (Why == OtherVersion && !std::exchange(HasWarnedOfVersion, true))
      Warn(Call, "no RAJA loop is tuned: " + Why);
  }
  return Found;
}

} // namespace apollo
