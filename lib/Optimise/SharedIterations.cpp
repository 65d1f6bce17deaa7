#include "Optimise/SharedIterations.h"

#include "Optimise/Rows.h"

#include "llvm/Analysis/InlineAdvisor.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <deque>

using namespace llvm;

namespace apollo {
namespace {

/// A row of this many instructions still fits in a core's instruction cache.
constexpr std::uint64_t LargestRow = 6000;

bool isWorthInlining(CallBase &Call, FunctionAnalysisManager &Known) {
  Function *Callee = Call.getCalledFunction();
  if (Callee == nullptr || Callee->isDeclaration() || Call.doesNotReturn() ||
      Call.hasFnAttr(Attribute::Cold) || isSharedIteration(*Callee))
    return false;
  const auto Library = [&](Function &F) -> const TargetLibraryInfo & {
    return Known.getResult<TargetLibraryAnalysis>(F);
  };
  const auto Ruling = getAttributeBasedInliningDecision(
      Call, Callee, Known.getResult<TargetIRAnalysis>(*Callee), Library);
  return (!Ruling || Ruling->isSuccess()) &&
         isInlineViable(*Callee).isSuccess();
}

bool passesCostModel(CallBase &Call, FunctionAnalysisManager &Known) {
  DefaultInlineAdvisor Advisor(
      *Call.getModule(), Known, getInlineParams(),
      {ThinOrFullLTOPhase::None, InlinePass::ModuleInliner});
  const std::unique_ptr<InlineAdvice> Advice = Advisor.getAdvice(Call);
  Advice->recordUnattemptedInlining();
  return Advice->isInliningRecommended();
}

/// Nothing if a loop in it has no small constant trip count.
std::optional<std::uint64_t> unrolledSize(const Loop &L, LoopInfo &Loops,
                                          ScalarEvolution &Evolution) {
  const unsigned Trips = Evolution.getSmallConstantTripCount(&L);
  if (Trips == 0 || Trips > MostUnrolledTrips ||
      hasUnrollTransformation(&L) == TM_SuppressedByUser)
    return std::nullopt;
  std::uint64_t Once = 0;
  for (const BasicBlock *Block : L.blocks())
    if (Loops.getLoopFor(Block) == &L)
      Once += Block->size();
  for (const Loop *Inner : L) {
    const auto Size = unrolledSize(*Inner, Loops, Evolution);
    if (!Size)
      return std::nullopt;
    Once += *Size;
  }
  return Trips * Once;
}

bool holdsWideVector(const Type *Passed) {
  constexpr unsigned AlwaysInOneRegister = 128;
  if (Passed->isVectorTy())
    return Passed->getPrimitiveSizeInBits().getKnownMinValue() >
           AlwaysInOneRegister;
  return any_of(Passed->subtypes(), holdsWideVector);
}

bool passesWideVector(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call != nullptr && !isa<IntrinsicInst>(Call) &&
           holdsWideVector(Call->getFunctionType());
  });
}

/// Among the calls that it starts with, and those that they bring.
bool inlineCalls(std::deque<WeakVH> Pending, std::uint64_t Size,
                 FunctionAnalysisManager &Known,
                 function_ref<bool(CallBase &)> IsWanted) {
  bool InlinedAny = false;
  for (; !Pending.empty(); Pending.pop_front()) {
    auto *Call = cast_or_null<CallBase>(Pending.front());
    if (Call == nullptr || !isWorthInlining(*Call, Known) || !IsWanted(*Call))
      continue;
    const std::uint64_t More = Call->getCalledFunction()->getInstructionCount();
    InlineFunctionInfo Info;
    if (Size + More > LargestRow ||
        !InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
      continue;
    Size += More;
    InlinedAny = true;
    append_range(Pending, Info.InlinedCallSites);
  }
  return InlinedAny;
}

} // namespace

bool isSharedIteration(const Function &F) {
  return F.getName().starts_with("_ZN6apollo6detail16shared_iterationI") &&
         !F.isDeclaration();
}

void deferIterationInlining(Module &M) {
  for (Function &F : M) {
    if (F.getName().starts_with("_ZN6apollo6detailL18are_variants_alikeEv"))
      for (User *Call : make_early_inc_range(F.users()))
        Call->replaceAllUsesWith(ConstantInt::getTrue(Call->getType()));
    if (!isSharedIteration(F))
      continue;
    F.removeFnAttr(Attribute::AlwaysInline);
    F.addFnAttr(Attribute::NoInline);
    F.setComdat(nullptr);
    F.setLinkage(GlobalValue::InternalLinkage);
  }
}

bool inlineHelpers(Function &Iteration, FunctionAnalysisManager &Known) {
  std::deque<WeakVH> Calls;
  for (Instruction &I : instructions(Iteration))
    if (isa<CallBase>(I))
      Calls.emplace_back(&I);
  return inlineCalls(std::move(Calls), Iteration.getInstructionCount(), Known,
                     [](CallBase &) { return true; });
}

bool unrollShortLoops(Function &Iteration, FunctionAnalysisManager &Known) {
  LoopInfo &Loops = Known.getResult<LoopAnalysis>(Iteration);
  std::uint64_t Size = Iteration.getInstructionCount();
  for (const Loop *L : Loops)
    Size += unrolledSize(*L, Loops,
                         Known.getResult<ScalarEvolutionAnalysis>(Iteration))
                .value_or(LargestRow);
  if (Loops.empty() || Size > LargestRow)
    return false;
  for (Loop *L : Loops.getLoopsInPreorder())
    addStringMetadataToLoop(L, "llvm.loop.unroll.full", 1);
  return true;
}

bool inlineIterations(Function &Variant) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Variant))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call != nullptr && Call->getCalledFunction() != nullptr &&
        isSharedIteration(*Call->getCalledFunction()))
      Calls.push_back(Call);
  for (CallBase *Call : Calls) {
    Function &Iteration = *Call->getCalledFunction();
    const bool IsWider = Variant.getFnAttribute("target-features") !=
                         Iteration.getFnAttribute("target-features");
    if (InlineFunctionInfo Info; isInlineViable(Iteration).isSuccess() &&
                                 !(IsWider && passesWideVector(Iteration)))
      InlineFunction(*Call, Info, /*MergeAttributes=*/true);
  }
  return !Calls.empty();
}

void inlineCallsOnLocals(Function &Variant, FunctionAnalysisManager &Known) {
  Known.invalidate(Variant, PreservedAnalyses::none());
  const LoopInfo &Loops = Known.getResult<LoopAnalysis>(Variant);
  std::deque<WeakVH> Calls;
  for (Instruction &I : instructions(Variant))
    if (isa<CallBase>(I) && Loops.getLoopFor(I.getParent()) == nullptr)
      Calls.emplace_back(&I);
  // Wider vectors could bring a fused multiply-add, and so change the rounding.
  const auto MayFuse = [](const Instruction &I) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return I.getOpcode() == Instruction::FMul ||
           (Call != nullptr && Call->getType()->isFPOrFPVectorTy());
  };
  inlineCalls(std::move(Calls), 0, Known, [&](CallBase &Call) {
    const Function &Callee = *Call.getCalledFunction();
    return any_of(Call.args(),
                  [](const Value *Argument) {
                    return isa<AllocaInst>(
                        Argument->stripInBoundsConstantOffsets());
                  }) &&
           !passesWideVector(Callee) && none_of(instructions(Callee), MayFuse);
  });
}

SetVector<Function *> localHelpersIn(Module &M) {
  SetVector<Function *> Helpers;
  for (Function &Iteration : make_filter_range(M, isSharedIteration))
    for (Instruction &I : instructions(Iteration))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            Callee != nullptr && Callee->hasLocalLinkage() &&
            !isApolloFunction(*Callee))
          Helpers.insert(Callee);
  return Helpers;
}

Function *inlineLastCall(Function &Helper, FunctionAnalysisManager &Known) {
  auto *Call =
      Helper.hasOneUse() ? dyn_cast<CallBase>(Helper.user_back()) : nullptr;
  if (Call == nullptr || Call->getCalledFunction() != &Helper)
    return nullptr;
  // Under `omp simd`, the lanes would share the helper's local arrays.
  if (Call->hasMetadata(LLVMContext::MD_access_group))
    return nullptr;
  Function *Caller = Call->getCaller();
  // In one variant alone, it could round differently from the others.
  if (isApolloFunction(*Caller) || !passesCostModel(*Call, Known))
    return nullptr;
  InlineFunctionInfo Info;
  return InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess()
             ? Caller
             : nullptr;
}

} // namespace apollo
