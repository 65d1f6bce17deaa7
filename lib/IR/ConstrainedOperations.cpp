#include "IR/ConstrainedOperations.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

/// Null for those that no reduction is made of.
Value *plainFormOf(ConstrainedFPIntrinsic &Call) {
  IRBuilder<> Builder(&Call);
  const SmallVector<Value *> Operands(
      Call.arg_begin(), Call.arg_begin() + Call.getNonMetadataArgCount());
  const auto CallOf = [&](Intrinsic::ID Name) {
    return Builder.CreateIntrinsic(Call.getType(), Name, Operands);
  };
  if (const auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call))
    return Builder.CreateFCmp(Compare->getPredicate(), Operands[0],
                              Operands[1]);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::experimental_constrained_fadd:
    return Builder.CreateFAdd(Operands[0], Operands[1]);
  case Intrinsic::experimental_constrained_fsub:
    return Builder.CreateFSub(Operands[0], Operands[1]);
  case Intrinsic::experimental_constrained_fmul:
    return Builder.CreateFMul(Operands[0], Operands[1]);
  case Intrinsic::experimental_constrained_fdiv:
    return Builder.CreateFDiv(Operands[0], Operands[1]);
  case Intrinsic::experimental_constrained_fpext:
  case Intrinsic::experimental_constrained_fptrunc:
    return Builder.CreateFPCast(Operands[0], Call.getType());
  case Intrinsic::experimental_constrained_fmuladd:
    return CallOf(Intrinsic::fmuladd);
  case Intrinsic::experimental_constrained_fma:
    return CallOf(Intrinsic::fma);
  case Intrinsic::experimental_constrained_minnum:
    return CallOf(Intrinsic::minnum);
  case Intrinsic::experimental_constrained_maxnum:
    return CallOf(Intrinsic::maxnum);
  default:
    return nullptr;
  }
}

} // namespace

void unconstrain(Function &F) {
  F.removeFnAttr(Attribute::StrictFP);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<ConstrainedFPIntrinsic>(&I);
    if (Call == nullptr)
      continue;
    if (Value *Plain = plainFormOf(*Call)) {
      Call->replaceAllUsesWith(Plain);
      Call->eraseFromParent();
    } else {
      Call->setDoesNotAccessMemory();
    }
  }
}

} // namespace apollo
