#include "Optimise/Rounding.h"

#include "Analyse/Library.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr llvm::StringLiteral SettledMark = "apollo-settled";

/// As the back end would decide.
bool fusesProducts(const Function &F, const Type &Number) {
  if (!Number.isFloatTy() && !Number.isDoubleTy())
    return false;
  return !Triple(F.getParent()->getTargetTriple()).isX86() ||
         F.getFnAttribute("target-features")
             .getValueAsString()
             .contains("+fma");
}

void settleProduct(IntrinsicInst &Call) {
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
  const std::string Name =
      Intrinsic::getBaseName(Call.getIntrinsicID()).split('.').second.str();
  if (Call.getType()->isDoubleTy())
    return Name;
  if (Call.getType()->isFloatTy())
    return Name + "f";
  return Call.getType()->isX86_FP80Ty() ? Name + "l" : "";
}

void settleCall(CallBase &Call, const TargetLibraryInfo &Library) {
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
  Call.addFnAttr(Attribute::get(Call.getContext(), SettledMark));
}

} // namespace

void settleRounding(Function &F, const TargetLibraryInfo &Library) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (Call == nullptr)
      continue;
    if (Call->getIntrinsicID() == Intrinsic::fmuladd)
      settleProduct(cast<IntrinsicInst>(*Call));
    else
      settleCall(*Call, Library);
  }
}

bool isSettledCall(const CallBase &Call) { return Call.hasFnAttr(SettledMark); }

} // namespace apollo
