#include "FrontEnd/Raja/Loops.h"

#include "Discover/Identity.h"
#include "Discover/Lookup.h"
#include "Discover/Places.h"
#include "FrontEnd/Raja/Calls.h"
#include "FrontEnd/Raja/Closure.h"
#include "FrontEnd/Raja/EntryPoints.h"
#include "FrontEnd/Raja/Policies.h"
#include "FrontEnd/Raja/PrivateState.h"
#include "FrontEnd/Raja/Reach.h"
#include "Plan/KernelPlan.h"

#include <set>

using namespace clang;

namespace apollo {
namespace {

// As in apollo/detail/raja/policies.hpp.
enum class Order : std::uint8_t { None, Shares, Chunks };
enum Finding : std::uint8_t {
  CallsPlugins = 1,
  IsEnclosed = 2,
  MayRunOnce = 4,
  ReadsData = 8,
};

constexpr const char *NeedsThreads = "it needs the threads that RAJA would use";

constexpr const char *InPlaceOfGuards = R"(
// Only the plugin can make RAJA's other loops fetch Resident data.
[[maybe_unused]] static const bool apollo_residents_stay_on_host_ =
    ::apollo::detail::raja::do_without_guards();
)";

bool hasTag(const Kernel &K, StringRef Name) {
  return K.PolicyTag != nullptr && K.PolicyTag->getName() == Name;
}

/// Null unless it is one of RAJA's parallel loops.
const ClassTemplateSpecializationDecl *parallelTagOf(const Kernel &K) {
  return instanceOf("apollo::detail::raja_parallel", K.PolicyTag);
}

bool belongsToRegion(const Kernel &K) {
  const auto *Tag = parallelTagOf(K);
  return Tag != nullptr && Tag->getTemplateArgs()[1].getAsIntegral() != 0;
}

LoopSpelling spellingOf(const RajaCall &Call) {
  const QualType Parallel = parallelPolicyIn(Call.Policy);
  const bool HasOnePolicy = StringRef(Call.EntryPoint).starts_with("forall");
  return {"RAJA", "RAJA::" + Call.EntryPoint,
          Call.EntryPoint == "dynamic_forall"
              ? ""
              : policyNameOf(HasOnePolicy ? Call.Policy : Parallel),
          Call.Name.value_or("")};
}

void leave(SourceLoop &Loop, const Refusal &Why) {
  if (!Loop.NotTuned.empty())
    return;
  Loop.NotTuned = NeedsThreads;
  Loop.Refusals = {Why};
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

Refusal whyNoKernel(const RajaCall &Call) {
  const StringRef Name = Call.EntryPoint;
  if (isDevicePolicy(parallelPolicyIn(Call.Policy)))
    return {{}, "its pointers are a device's", "use a policy for the host"};
  if (Name.contains("scan") || Name.contains("sort") || Name == "WorkGroup")
    return {{},
            "Apollo has no variants of scans, sorts and work groups",
            "nothing needs to change"};
  return {{},
          "its policy, a statement, a segment, a parameter or its body is of "
          "a kind that Apollo does not know",
          "use RAJA's own, and a lambda"};
}

class LoopFinder {
public:
  LoopFinder(const LoweredFile &File, const LoopFilter &Filter)
      : File(File), Filter(Filter), Calls(findRajaCalls(File.Known)),
        Sources(File.Known.context().getSourceManager()) {
    RajaReach Reach(File.Known, File.Kernels);
    for (const RajaCall &Call : Calls) {
      Reached &Its = ByCall[&Call] = Reach.from(*Call.Callee);
      for (const Kernel *K : Its.Kernels)
        CallsOf[K].push_back(&Call);
    }
  }

  SourceLoop parallel(const Kernel &K) {
    SourceLoop Loop = loopOf(K);
    RajaClosure Closure = examineClosure(K.Body, File.Known);
    const auto Promised = static_cast<Order>(
        parallelTagOf(K)->getTemplateArgs()[0].getAsIntegral().getZExtValue());
    LoopContract &Contract = Loop.Contract;
    Contract.Runs = Policy::Tuned;
    Contract.HasThreadGuarantees = true;
    Contract.PromisesOrder = Promised == Order::Chunks;
    Contract.HasStaticShares = Promised == Order::Shares;
    // In a region they could store to what a thread has set up.
    Contract.ChecksCallees = !belongsToRegion(K);
    Contract.CopiesBody = true;
    Contract.Reducers = std::move(Closure.Reducers);
    Loop.NotTuned = whyFilteredOut(Loop);
    if (!Closure.UntunablePolicy.empty())
      leave(Loop, {{},
                   "a reducer with the policy " + Closure.UntunablePolicy +
                       " needs the threads that RAJA would use",
                   "use omp_reduce or omp_multi_reduce"});
    if (Loop.NotTuned.empty())
      if (const std::optional<Refusal> Why = findCarriedState(K, File))
        leave(Loop, *Why);
    Contract.FetchesData = Loop.NotTuned.empty() && !belongsToRegion(K);
    return Loop;
  }

  /// The call that leads to it is what is listed.
  SourceLoop sequential(const Kernel &K) {
    SourceLoop Loop = loopOf(K);
    Loop.IsListed = false;
    Loop.NotTuned = "it is sequential";
    Loop.Contract.FetchesData = !isEnclosed(K) && whyFilteredOut(Loop).empty();
    return Loop;
  }

  /// Its loops speak for it, if it has any.
  SourceLoop region(const Kernel &K, const RajaRegionCode &Code) {
    SourceLoop Loop = loopOf(K);
    Loop.Contract.Runs = Policy::Tuned;
    Loop.IsListed = Code.Loops.empty();
    leave(Loop, Code.Dependence.value_or(
                    Refusal{{},
                            "its threads share no loop",
                            "give a loop in it the policy omp_for_exec"}));
    return Loop;
  }

  /// So that a pattern for a launch picks the loops in it.
  void lendCalls(const Kernel &Region, const Kernel &Loop) {
    const auto Outer = CallsOf[&Region];
    llvm::append_range(CallsOf[&Loop], Outer);
  }

  bool isEnclosed(const Kernel &K) {
    return !CallsOf[&K].empty() &&
           llvm::all_of(CallsOf[&K],
                        [](const RajaCall *Call) { return Call->IsEnclosed; });
  }

  /// Adds the calls that no kernel stands for.
  void addOthers(const std::optional<Refusal> &WhyUnreached,
                 FoundLoops &Found) {
    for (const RajaCall &Call : Calls) {
      const Reached &Its = ByCall[&Call];
      const bool IsEntry = llvm::is_contained(RajaEntryPoints, Call.EntryPoint);
      if (IsEntry && !Its.KeepsData)
        Found.StandaloneEnding = InPlaceOfGuards;
      if (llvm::any_of(Its.Kernels, [](const Kernel *K) {
            return !hasTag(*K, "raja_sequential");
          })) {
        if (!Call.Name && Filter.usesNames())
          Found.Warnings.push_back(
              {placeOf(Call.Site.Location, Sources),
               "this loop's RAJA::Name is not a constant, so no name: pattern "
               "picks it; pick it by its file or function"});
        continue;
      }
      SourceLoop Loop{nullptr, Call.Site, spellingOf(Call), {}, ""};
      if (!parallelPolicyIn(Call.Policy).isNull()) {
        const Refusal Why = WhyUnreached.value_or(whyNoKernel(Call));
        Loop.Contract.Runs = Policy::Tuned;
        Loop.NotTuned = "RAJA runs it";
        Loop.Refusals = {Why};
      } else if (IsEntry) {
        Loop.NotTuned = whySequential(Call.Policy);
      }
      if (!Loop.NotTuned.empty())
        Found.Loops.push_back(std::move(Loop));
    }
  }

private:
  SourceLoop loopOf(const Kernel &K) {
    const auto &Own = CallsOf[&K];
    SourceLoop Loop;
    Loop.Bound = &K;
    Loop.Site = siteOf(K, [&] {
      return Own.empty() ? std::nullopt : std::optional(Own.front()->Site);
    });
    Loop.Spelling = Own.empty() ? LoopSpelling{"RAJA", "RAJA::forall", "", ""}
                                : spellingOf(*Own.front());
    Loop.Contract.UsesHostData = true;
    Loop.Contract.ChecksCallbacks = true;
    Loop.MoreLabels = labelsOf(K);
    return Loop;
  }

  std::vector<Label> labelsOf(const Kernel &K) {
    std::vector<Label> Labels;
    addCapturedLambdas(K.Callable->getAsCXXRecordDecl(), Labels);
    for (const RajaCall *Call : CallsOf[&K]) {
      addLabels(Call->Site, Sources, Labels);
      if (std::string Name = Call->Name.value_or(""); !Name.empty())
        Labels.push_back({Label::Kind::Name, std::move(Name)});
    }
    return Labels;
  }

  std::string whyFilteredOut(const SourceLoop &Loop) const {
    std::vector<Label> Labels = Loop.MoreLabels;
    addLabels(Loop.Site, Sources, Labels);
    return Filter.whyNot(Labels);
  }

  const LoweredFile &File;
  const LoopFilter &Filter;
  std::vector<RajaCall> Calls;
  const SourceManager &Sources;
  std::map<const RajaCall *, Reached> ByCall;
  std::map<const Kernel *, SmallVector<const RajaCall *, 1>> CallsOf;
};

/// Null if some region of the loop may run once.
std::optional<Refusal>
whyNoRegion(const Kernel &Loop,
            const std::map<const Kernel *, RajaRegionCode> &Regions) {
  Refusal Why{{},
              "the parallel region around it is not one that Apollo can see",
              "put it in a RAJA::region or a RAJA::launch, in the same file"};
  for (const auto &[Region, Code] : Regions) {
    if (!llvm::is_contained(Code.Loops, &Loop))
      continue;
    if (!Code.Dependence)
      return std::nullopt;
    Why = *Code.Dependence;
  }
  return Why;
}

} // namespace

FoundLoops RajaLoops::find(const LoweredFile &File, const LoopFilter &Filter,
                           const std::optional<Refusal> &WhyUnreached) {
  FoundLoops Found;
  LoopFinder Finder(File, Filter);
  std::map<const Kernel *, RajaRegionCode> Examined;
  for (const Kernel &K : File.Kernels) {
    if (!hasTag(K, "raja_region"))
      continue;
    const RajaRegionCode &Code = Examined[&K] = examineRegion(K, File);
    Found.Loops.push_back(Finder.region(K, Code));
    Findings[K.Key] = (Code.RunsCallbacks ? CallsPlugins : 0) |
                      (Code.ReadsSharedMemory ? ReadsData : 0);
    Region &Own =
        Regions[K.Key] = {!Code.Dependence && !Code.Loops.empty(), {}};
    for (const Kernel *Loop : Code.Loops) {
      Own.Loops.push_back(Loop->Key);
      Finder.lendCalls(K, *Loop);
    }
  }

  for (const Kernel &K : File.Kernels) {
    if (hasTag(K, "raja_sequential")) {
      Found.Loops.push_back(Finder.sequential(K));
      Findings[K.Key] = Finder.isEnclosed(K) ? IsEnclosed : 0;
    } else if (parallelTagOf(K) != nullptr) {
      SourceLoop &Loop = Found.Loops.emplace_back(Finder.parallel(K));
      if (belongsToRegion(K))
        if (const std::optional<Refusal> Why = whyNoRegion(K, Examined))
          leave(Loop, *Why);
    }
  }
  Finder.addOthers(WhyUnreached, Found);
  return Found;
}

void RajaLoops::review(MutableArrayRef<KernelPlan> Plans) const {
  std::map<std::uint64_t, KernelPlan *> ByKey;
  for (KernelPlan &Plan : Plans) {
    if (!Plan.HasKey || !Plan.Contract.ChecksCallbacks)
      continue;
    ByKey[Plan.Key] = &Plan;
    const auto Known = Findings.find(Plan.Key);
    Plan.Findings = (Known != Findings.end() ? Known->second : 0) |
                    (Plan.Data.RunsCallbacks ? CallsPlugins : 0);
  }

  std::set<std::uint64_t> Stranded;
  std::set<std::uint64_t> Used;
  for (const auto &[Key, Own] : Regions) {
    const bool RunsOnce =
        Own.MayRunOnce && llvm::all_of(Own.Loops, [&](std::uint64_t Loop) {
          return ByKey.at(Loop)->NotTuned.empty();
        });
    (RunsOnce ? Used : Stranded).insert(Own.Loops.begin(), Own.Loops.end());
    if (!RunsOnce)
      continue;
    ByKey.at(Key)->Findings |= MayRunOnce;
    for (const std::uint64_t Loop : Own.Loops)
      ByKey.at(Key)->Findings |= ByKey.at(Loop)->Findings & CallsPlugins;
  }
  for (const std::uint64_t Key : Stranded)
    if (KernelPlan &Plan = *ByKey.at(Key);
        Used.count(Key) == 0 && Plan.NotTuned.empty()) {
      Plan.NotTuned = NeedsThreads;
      Plan.Refusals = {{{},
                        "another loop of its region is not tuned",
                        "see to that one, or give it a region of its own"}};
      Plan.Has = {};
    }
}

} // namespace apollo
