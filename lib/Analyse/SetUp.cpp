#include "Analyse/SetUp.h"

#include "Analyse/OwnMemory.h"
#include "Analyse/ThreadDependence.h"
#include "IR/Inline.h"
#include "IR/Passes.h"
#include "IR/RefusalCollector.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace apollo {
namespace {

/// Whether the loop would get an address that should differ between threads.
bool sharesOwnMemory(const CallBase &Call, SetUpCall Meaning,
                     const OwnMemory &Memory) {
  if (Meaning == SetUpCall::StartsTeam || Meaning == SetUpCall::EndsTeam)
    return false;
  OwnMemory::Objects Given = Memory.targetsOf(Call.getArgOperand(
      Meaning == SetUpCall::RunsLoop ? 1 : Call.arg_size() - 1));
  if (Meaning != SetUpCall::SharesVariable)
    Given = Memory.contentsOf(Given);
  if (Meaning == SetUpCall::CopiesVector)
    Given = Memory.contentsOf(Given);
  Given.erase(nullptr);
  return !Given.empty();
}

std::optional<Refusal> check(Function &F, SetUpCalls MeaningOf) {
  SmallVector<std::pair<CallBase *, SetUpCall>> Own;
  SmallVector<CallBase *> Queries;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call != nullptr && calleeOf(*Call) != nullptr) {
      if (const SetUpCall Meaning = MeaningOf(*calleeOf(*Call));
          Meaning != SetUpCall::Other)
        Own.emplace_back(Call, Meaning);
      else if (callsAnyOf(*Call, {"omp_get_", "omp_in_"}))
        Queries.push_back(Call);
    }

  const OwnMemory Memory(F);
  for (const auto &[Call, Meaning] : Own)
    if (sharesOwnMemory(*Call, Meaning, Memory))
      return refusalAt(Call,
                       "it uses the address of memory that each thread sets up "
                       "for itself",
                       "use a local array or a std::vector, by its name");

  const DominatorTree Dominators(F);
  const auto *Team = find_if(Own, [](const auto &Call) {
    return Call.second == SetUpCall::StartsTeam;
  });
  for (CallBase *Query : Queries)
    if (Team != Own.end() && !Dominators.dominates(Team->first, Query))
      eraseCall(*Query);
  for (CallBase *Call : make_first_range(Own))
    eraseCall(*Call);

  if (std::optional<Refusal> Why = findThreadDependence(F)) {
    Why->Reason = "in its bounds or set-up, " + Why->Reason;
    return Why;
  }
  for (const Instruction *I : instructionsThatReturn(F))
    if (Memory.changesShared(*I))
      return refusalAt(I, "its bounds or set-up have a side effect",
                       "move that before the directive");
  return std::nullopt;
}

} // namespace

std::optional<Refusal> findSetUpDependence(Function &SetUp,
                                           SetUpCalls MeaningOf) {
  ValueToValueMapTy Copies;
  Function &F = *CloneFunction(&SetUp, Copies);
  F.removeFnAttr(Attribute::OptimizeNone);
  inlineEverything(F, [&](const Function &Callee) {
    return MeaningOf(Callee) != SetUpCall::Other;
  });
  std::optional<Refusal> Why = findHandler(F);
  if (!Why) {
    removeUnwinding(F);
    FunctionPasses().run(F, "sroa,early-cse,simplifycfg");
    Why = check(F, MeaningOf);
  }
  F.eraseFromParent();
  return Why;
}

} // namespace apollo
