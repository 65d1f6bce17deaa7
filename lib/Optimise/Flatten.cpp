#include "Optimise/Flatten.h"

#include "Optimise/Rows.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <deque>

using namespace llvm;

namespace apollo {
namespace {

/// A row of this many instructions still fits in a core's instruction cache.
constexpr std::uint64_t LargestRow = 6000;
constexpr unsigned MostUnrolledTrips = 16;

bool isWorthInlining(CallBase &Call, FunctionAnalysisManager &Known) {
  Function *Callee = Call.getCalledFunction();
  if (Callee == nullptr || Callee->isDeclaration() || Call.doesNotReturn() ||
      Call.hasFnAttr(Attribute::Cold) || Callee == Call.getCaller())
    return false;
  const auto Library = [&](Function &F) -> const TargetLibraryInfo & {
    return Known.getResult<TargetLibraryAnalysis>(F);
  };
  const auto Ruling = getAttributeBasedInliningDecision(
      Call, Callee, Known.getResult<TargetIRAnalysis>(*Callee), Library);
  return (!Ruling || Ruling->isSuccess()) &&
         isInlineViable(*Callee).isSuccess();
}

/// Nothing if a loop in it has no small constant trip count.
std::optional<std::uint64_t> unrolledSize(const Loop &L, LoopInfo &Loops,
                                          ScalarEvolution &Evolution) {
  std::uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    if (Loops.getLoopFor(Block) == &L)
      Size += Block->size();
  for (const Loop *Inner : L) {
    const unsigned Trips = Evolution.getSmallConstantTripCount(Inner);
    const auto Once = unrolledSize(*Inner, Loops, Evolution);
    if (!Once || Trips == 0 || Trips > MostUnrolledTrips ||
        hasUnrollTransformation(Inner) == TM_SuppressedByUser)
      return std::nullopt;
    Size += Trips * *Once;
  }
  return Size;
}

} // namespace

bool inlineIntoRows(Function &F, FunctionAnalysisManager &Known) {
  std::deque<WeakVH> Pending;
  const auto Rows = rowsIn(F, Known);
  for (const Loop *Row : Rows)
    for (BasicBlock *Block : Row->blocks())
      for (Instruction &I : *Block)
        if (isa<CallBase>(I))
          Pending.emplace_back(&I);

  bool InlinedAny = false;
  for (std::uint64_t Size = F.getInstructionCount(); !Pending.empty();
       Pending.pop_front()) {
    auto *Call = cast_or_null<CallBase>(Pending.front());
    if (Call == nullptr || !isWorthInlining(*Call, Known))
      continue;
    const std::uint64_t More = Call->getCalledFunction()->getInstructionCount();
    InlineFunctionInfo Info;
    if (Size + More > LargestRow * Rows.size() ||
        !InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
      continue;
    Size += More;
    InlinedAny = true;
    append_range(Pending, Info.InlinedCallSites);
  }
  return InlinedAny;
}

bool unrollInRows(Function &F, FunctionAnalysisManager &Known) {
  bool AskedAny = false;
  for (Loop *Row : rowsIn(F, Known)) {
    const auto Size = unrolledSize(*Row, Known.getResult<LoopAnalysis>(F),
                                   Known.getResult<ScalarEvolutionAnalysis>(F));
    if (Row->isInnermost() || !Size || *Size > LargestRow)
      continue;
    for (Loop *Inner : drop_begin(Row->getLoopsInPreorder()))
      addStringMetadataToLoop(Inner, "llvm.loop.unroll.full", 1);
    AskedAny = true;
  }
  return AskedAny;
}

} // namespace apollo
