#include "Analyse/SetUp.h"

#include "Analyse/ThreadDependence.h"
#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"
#include "IR/Passes.h"
#include "IR/RefusalCollector.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace apollo {
namespace {

bool startsWithAny(const CallBase &Call, ArrayRef<StringRef> Starts) {
  return any_of(Starts, [&](StringRef Start) {
    return Call.getCalledOperand()->getName().starts_with(Start);
  });
}

bool allocates(const CallBase &Call) {
  return startsWithAny(Call,
                       {"_Znw", "_Zna", "malloc", "calloc", "aligned_alloc"});
}

bool frees(const CallBase &Call) {
  return startsWithAny(Call, {"_Zdl", "_Zda", "free"});
}

/// Which of the set-up's own locals and blocks each value may lead to. It does
/// not tell an object's members apart.
class OwnMemory {
public:
  /// Null stands for all memory that threads share.
  using Objects = SmallPtrSet<const Value *, 4>;

  explicit OwnMemory(const Function &F) {
    for (HasGrown = true; std::exchange(HasGrown, false);)
      for (const Instruction &I : instructions(F))
        visit(I);
  }

  Objects targetsOf(const Value *V) const {
    if (isa<Instruction>(V))
      return Targets.lookup(V);
    return isa<ConstantData>(V) ? Objects() : Objects{nullptr};
  }

  Objects contentsOf(const Objects &Holders) const {
    Objects All;
    for (const Value *Holder : Holders) {
      const Objects Held =
          Holder != nullptr ? Contents.lookup(Holder) : Objects{nullptr};
      All.insert(Held.begin(), Held.end());
    }
    return All;
  }

private:
  void add(Objects &To, const Objects &More) {
    for (const Value *Object : More)
      HasGrown |= To.insert(Object).second;
  }

  void store(const Value *Pointer, const Objects &Stored) {
    for (const Value *Holder : targetsOf(Pointer))
      add(Contents[Holder], Stored);
  }

  Objects resultOf(const Instruction &I) const {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (isa<AllocaInst>(I) || (Call != nullptr && allocates(*Call)))
      return {&I};
    if (isa<LoadInst>(I))
      return contentsOf(targetsOf(I.getOperand(0)));
    if (isa<GetElementPtrInst>(I))
      return targetsOf(I.getOperand(0));
    // The distance between two addresses is none.
    if (I.getOpcode() == Instruction::Sub &&
        all_of(I.operand_values(), IsaPred<PtrToIntInst>))
      return {};
    Objects All;
    if (Call != nullptr || isa<IntToPtrInst>(I))
      All.insert(nullptr);
    if (Call == nullptr || isa<IntrinsicInst>(Call))
      for (const Value *Operand : I.operand_values()) {
        const Objects Some = targetsOf(Operand);
        All.insert(Some.begin(), Some.end());
      }
    return All;
  }

  void visit(const Instruction &I) {
    const Type *Result = I.getType();
    if (isa<StoreInst>(I))
      store(I.getOperand(1), targetsOf(I.getOperand(0)));
    else if (isa<MemTransferInst>(I))
      store(I.getOperand(0), contentsOf(targetsOf(I.getOperand(1))));
    else if (Result->isPointerTy() || Result->isIntegerTy(64) ||
             Result->isAggregateType() || Result->isVectorTy()) {
      const Objects Found = resultOf(I);
      add(Targets[&I], Found);
    }
  }

  DenseMap<const Value *, Objects> Targets;
  DenseMap<const Value *, Objects> Contents;
  bool HasGrown;
};

bool changesSharedMemory(const Instruction &I, const OwnMemory &Memory) {
  const auto IsShared = [&](unsigned Operand) {
    return Memory.targetsOf(I.getOperand(Operand)).contains(nullptr);
  };
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call == nullptr)
    return isa<StoreInst>(I)
               ? IsShared(1)
               : isa<AtomicRMWInst, AtomicCmpXchgInst>(I) && IsShared(0);
  if (isa<MemIntrinsic>(Call) || frees(*Call))
    return IsShared(0);
  const Function *Callee = calleeOf(*Call);
  if (Callee != nullptr && isMathFunction(*Callee))
    return any_of(seq(Call->arg_size()), [&](unsigned Number) {
      return I.getOperand(Number)->getType()->isPointerTy() && IsShared(Number);
    });
  return !isa<IntrinsicInst>(Call) && !allocates(*Call) &&
         !Call->onlyReadsMemory();
}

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

void erase(CallBase &Call) {
  if (!Call.use_empty())
    Call.replaceAllUsesWith(new FreezeInst(PoisonValue::get(Call.getType()), "",
                                           Call.getIterator()));
  Call.eraseFromParent();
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
      else if (startsWithAny(*Call, {"omp_get_", "omp_in_"}))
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
      erase(*Query);
  for (CallBase *Call : make_first_range(Own))
    erase(*Call);

  if (std::optional<Refusal> Why = findThreadDependence(F)) {
    Why->Reason = "in its bounds or set-up, " + Why->Reason;
    return Why;
  }
  for (const Instruction *I : instructionsThatReturn(F))
    if (changesSharedMemory(*I, Memory))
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
