#include "Analyse/TeamCode.h"

#include "Analyse/OwnMemory.h"
#include "Analyse/ThreadDependence.h"
#include "IR/Inline.h"
#include "IR/Passes.h"
#include "IR/RefusalCollector.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr StringLiteral Promote = "sroa,early-cse,simplifycfg,sroa,adce";
constexpr StringLiteral WriteMarker = "apollo.writes";
constexpr StringLiteral OfIterationMark = "apollo.of_iteration";

/// A copy that lasts as long as this does.
class ScratchCopy {
public:
  explicit ScratchCopy(Function &Original) {
    ValueToValueMapTy Copies;
    Copy = CloneFunction(&Original, Copies);
    Copy->removeFnAttr(Attribute::OptimizeNone);
  }
  ScratchCopy(const ScratchCopy &) = delete;
  ScratchCopy &operator=(const ScratchCopy &) = delete;
  ~ScratchCopy() { Copy->eraseFromParent(); }

  Function &operator*() const { return *Copy; }

private:
  Function *Copy;
};

/// Null unless it is a load or a copy.
const Value *pointerReadBy(const Instruction &I) {
  return isa<LoadInst, MemTransferInst>(I)
             ? I.getOperand(isa<LoadInst>(I) ? 0 : 1)
             : nullptr;
}

bool readsSharedMemory(const Instruction &I, const OwnMemory &Memory) {
  const Value *Pointer = pointerReadBy(I);
  if (Pointer == nullptr) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call != nullptr && callsAnyOf(*Call, {"mem", "str", "bcmp"});
  }
  const Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  const auto *Global = dyn_cast<GlobalVariable>(Object);
  return Object != I.getFunction()->getArg(0) &&
         (Global == nullptr || !Global->isConstant()) &&
         Memory.targetsOf(Pointer).contains(nullptr);
}

/// The marker takes the address, so LLVM leaves what is written in memory.
void markWrites(Function &Iteration) {
  LLVMContext &Context = Iteration.getContext();
  const FunctionCallee Marker = Iteration.getParent()->getOrInsertFunction(
      WriteMarker, Type::getVoidTy(Context), PointerType::get(Context, 0));
  for (Instruction &I : instructions(Iteration)) {
    if (makesObject(I))
      I.setMetadata(OfIterationMark, MDNode::get(Context, {}));
    for (Value *Pointer : pointersWrittenBy(I))
      if (!isa<AllocaInst>(getUnderlyingObject(Pointer, /*MaxLookup=*/0)))
        IRBuilder<>(&I)
            .CreateCall(Marker, Pointer)
            ->setOnlyAccessesInaccessibleMemory();
  }
}

class Examiner {
public:
  explicit Examiner(function_ref<TeamCall(const Function &)> MeaningOf)
      : MeaningOf(MeaningOf) {}

  TeamCode examine(Function &Team) {
    const ScratchCopy Copy(Team);
    Function &F = *Copy;
    inlineEverything(F, [&](const Function &Callee) {
      return MeaningOf(Callee) != TeamCall::Other;
    });
    for (const CallBase *Call : callsIn(F, TeamCall::RunsIteration))
      Found.Iterations.insert(calleeOf(*Call));
    Found.Dependence = findHandler(F);
    removeUnwinding(F);
    Found.RunsCallbacks = removeCallbacks(F);
    removeReducerCopies(F);
    Passes.run(F, Promote);
    const ScratchCopy WithLoops(F);
    if (!Found.Dependence)
      Found.Dependence = checkSetUp(F);
    if (!Found.Dependence)
      Found.Dependence = checkLoops(*WithLoops);
    return std::move(Found);
  }

private:
  SmallVector<CallBase *> callsIn(Function &F, TeamCall Wanted) const {
    SmallVector<CallBase *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call != nullptr && calleeOf(*Call) != nullptr &&
          MeaningOf(*calleeOf(*Call)) == Wanted)
        Calls.push_back(Call);
    return Calls;
  }

  /// A copy that nothing adds to changes no total.
  void removeReducerCopies(Function &F) const {
    for (CallBase *Copy : callsIn(F, TeamCall::CopiesReducer)) {
      IRBuilder<>(Copy).CreateMemCpy(Copy->getArgOperand(0), {},
                                     Copy->getArgOperand(1), {},
                                     Copy->getParamDereferenceableBytes(0));
      eraseCall(*Copy);
    }
    for (CallBase *End : callsIn(F, TeamCall::EndsReducer))
      eraseCall(*End);
  }

  const Instruction *findReservedUse(Function &F,
                                     const OwnMemory &Memory) const {
    if (const auto Uses = callsIn(F, TeamCall::UsesReducer); !Uses.empty())
      return Uses.front();
    const DominatorTree Dominators(F);
    for (const CallBase *Start : callsIn(F, TeamCall::ReservesForLoops)) {
      const auto IsReserved = [&](const Value *Pointer) {
        return Pointer != nullptr &&
               Memory.targetsOf(Pointer).contains(
                   getUnderlyingObject(Start->getArgOperand(0)));
      };
      for (const Instruction &I : instructions(F))
        if (Dominators.dominates(Start, &I) &&
            (IsReserved(pointerReadBy(I)) ||
             any_of(pointersWrittenBy(I), IsReserved)))
          return &I;
    }
    return nullptr;
  }

  std::optional<Refusal> checkSetUp(Function &F) {
    const OwnMemory Memory(F);
    if (const Instruction *Use = findReservedUse(F, Memory))
      return refusalAt(Use,
                       "each thread uses a reducer or team memory outside the "
                       "loops that they share",
                       "move that out of the region");
    for (const TeamCall Kind :
         {TeamCall::RunsIteration, TeamCall::PicksIndex,
          TeamCall::GivesLeftover, TeamCall::ReservesForLoops})
      for (CallBase *Call : callsIn(F, Kind))
        eraseCall(*Call);
    // Each launch ends as a barrier does.
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call != nullptr &&
          callsAnyOf(*Call, {"__kmpc_barrier", "__kmpc_global_thread_num"}))
        eraseCall(*Call);

    if (std::optional<Refusal> Why = findThreadDependence(F)) {
      Why->Reason = "in its region, " + Why->Reason;
      return Why;
    }
    for (const Instruction *I : instructionsThatReturn(F)) {
      if (Memory.changesShared(*I))
        return refusalAt(I,
                         "each thread of its region has a side effect outside "
                         "the loops that they share",
                         "move that out of the region");
      Found.ReadsSharedMemory |= readsSharedMemory(*I, Memory);
    }
    return std::nullopt;
  }

  void inlineIteration(CallBase &Call) {
    const ScratchCopy Iteration(*calleeOf(Call));
    const auto IsOfReducer = [&](const Function &Callee) {
      return MeaningOf(Callee) >= TeamCall::CopiesReducer;
    };
    inlineEverything(*Iteration, IsOfReducer);
    removeUnwinding(*Iteration);
    detachFromObjects(*Iteration, IsOfReducer);
    Passes.run(*Iteration, Promote);
    markWrites(*Iteration);
    Call.setCalledFunction(&*Iteration);
    InlineFunctionInfo Info;
    if (!InlineFunction(Call, Info).isSuccess()) {
      AreAllInlined = false;
      eraseCall(Call);
    }
  }

  std::optional<Refusal> checkLoops(Function &F) {
    for (CallBase *Call : callsIn(F, TeamCall::RunsIteration))
      inlineIteration(*Call);
    if (!AreAllInlined)
      return refusalAt(nullptr, "a loop of its region cannot be analysed",
                       "write it more plainly");
    for (CallBase *Leftover : callsIn(F, TeamCall::GivesLeftover)) {
      Leftover->setDoesNotAccessMemory();
      Leftover->setDoesNotThrow();
      Leftover->addFnAttr(Attribute::WillReturn);
    }
    Passes.run(F, Promote);
    if (!callsIn(F, TeamCall::GivesLeftover).empty())
      return refusalAt(nullptr,
                       "its region uses a parameter as each thread has left it",
                       "use it only inside one loop");

    const OwnMemory Memory(F);
    const auto IsOfThread = [](const Value *Object) {
      return Object != nullptr &&
             !cast<Instruction>(Object)->hasMetadata(OfIterationMark);
    };
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call != nullptr && callsAnyOf(*Call, {WriteMarker}) &&
          any_of(Memory.targetsOf(Call->getArgOperand(0)), IsOfThread))
        return refusalAt(&I,
                         "it may store to memory that each thread of its "
                         "region sets up for itself",
                         "declare that inside the loop");
    return std::nullopt;
  }

  function_ref<TeamCall(const Function &)> MeaningOf;
  FunctionPasses Passes;
  TeamCode Found;
  bool AreAllInlined = true;
};

} // namespace

TeamCode examineTeamCode(Function &Team,
                         function_ref<TeamCall(const Function &)> MeaningOf) {
  return Examiner(MeaningOf).examine(Team);
}

} // namespace apollo
