#include "Optimise/Rounding.h"

#include "IR/LibraryFunctions.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr llvm::StringLiteral FixedRoundingMark = "apollo-fixed-rounding";

/// As the back end would decide.
bool fusesProducts(const Function &F, const Type &Number) {
  if (!Number.isFloatTy() && !Number.isDoubleTy())
    return false;
  return !Triple(F.getParent()->getTargetTriple()).isX86() ||
         F.getFnAttribute("target-features")
             .getValueAsString()
             .contains("+fma");
}

void fixProduct(IntrinsicInst &Call) {
  IRBuilder<> Builder(&Call);
  Builder.setFastMathFlags(Call.getFastMathFlags());
  const SmallVector<Value *, 3> Terms(Call.args());
  Call.replaceAllUsesWith(
      fusesProducts(*Call.getFunction(), *Call.getType()->getScalarType())
          ? Builder.CreateIntrinsic(Intrinsic::fma, Call.getType(), Terms)
          : Builder.CreateFAdd(Builder.CreateFMul(Terms[0], Terms[1]),
                               Terms[2]));
  Call.eraseFromParent();
}

/// As `sinf` for `llvm.sin.f32`.
std::string libraryNameOf(const CallBase &Call) {
  if (!isa<IntrinsicInst>(Call))
    return Call.getCalledFunction()->getName().str();
  std::string Name =
      Intrinsic::getBaseName(Call.getIntrinsicID()).split('.').second.str();
  if (Call.getType()->isDoubleTy())
    return Name;
  if (Call.getType()->isFloatTy())
    return Name + "f";
  return Call.getType()->isX86_FP80Ty() ? Name + "l" : "";
}

void fixCall(CallBase &Call, const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  if (Callee == nullptr || !Callee->isDeclaration()) {
    if (!Call.isInlineAsm() && !Call.hasFnAttr(Attribute::AlwaysInline))
      Call.setIsNoInline();
    return;
  }
  const std::string Name = libraryNameOf(Call);
  // Flags that ask for a vector library or for approximations give up
  // exactness.
  if (!isInexactMathName(Name) || Call.isNoBuiltin() ||
      Library.isFunctionVectorizable(Name) ||
      (isa<FPMathOperator>(Call) && Call.hasApproxFunc()))
    return;
  if (isa<IntrinsicInst>(Call)) {
    Call.setCalledFunction(
        Call.getModule()->getOrInsertFunction(Name, Call.getFunctionType()));
    Call.setDoesNotAccessMemory();
    Call.setDoesNotThrow();
    Call.addFnAttr(Attribute::WillReturn);
  }
  Call.addFnAttr(Attribute::NoBuiltin);
  Call.addFnAttr(Attribute::get(Call.getContext(), FixedRoundingMark));
}

/// Whether a pragma lets LLVM reorder what the loop accumulates.
bool mayReorderFloats(const Loop &L) {
  const auto Accumulates = [&](const Instruction &I) {
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      return Store->getValueOperand()->getType()->isFloatingPointTy() &&
             L.isLoopInvariant(Store->getPointerOperand());
    return isa<PHINode>(I) && I.getParent() == L.getHeader() &&
           I.getType()->isFloatingPointTy();
  };
  return (hasVectorizeTransformation(&L) & TM_Enable) != 0 &&
         any_of(L.blocks(), [&](const BasicBlock *Block) {
           return any_of(*Block, Accumulates);
         });
}

/// They get the vectors of the user's flags now, or else none.
void fixInnerLoops(Function &F, FunctionAnalysisManager &Known) {
  const auto Remaining = [&] {
    auto Loops = Known.getResult<LoopAnalysis>(F).getLoopsInPreorder();
    erase_if(Loops, [](const Loop *L) { return !mayReorderFloats(*L); });
    return Loops;
  };
  if (Remaining().empty())
    return;
  LoopVectorizePass({/*InterleaveOnlyWhenForced=*/true,
                     /*VectorizeOnlyWhenForced=*/true})
      .run(F, Known);
  Known.invalidate(F, PreservedAnalyses::none());
  for (Loop *L : Remaining())
    L->setLoopID(makePostTransformationMetadata(F.getContext(), L->getLoopID(),
                                                {"llvm.loop.vectorize."}, {}));
}

} // namespace

void fixRounding(Function &F, FunctionAnalysisManager &Known) {
  fixInnerLoops(F, Known);
  const TargetLibraryInfo &Library = Known.getResult<TargetLibraryAnalysis>(F);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (Call == nullptr)
      continue;
    if (Call->getIntrinsicID() == Intrinsic::fmuladd)
      fixProduct(cast<IntrinsicInst>(*Call));
    else
      fixCall(*Call, Library);
  }
}

bool hasFixedRounding(const CallBase &Call) {
  return Call.hasFnAttr(FixedRoundingMark);
}

} // namespace apollo
