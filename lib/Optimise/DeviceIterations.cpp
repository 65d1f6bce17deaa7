#include "Optimise/DeviceIterations.h"

#include "IR/Inline.h"
#include "Optimise/LinkedGlobals.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace apollo {
namespace {

/// What a generated region calls: for each index, and to make and merge totals.
bool isCalledByRegion(const Function &F) {
  StringRef Name = F.getName();
  return !F.isDeclaration() && Name.consume_front("_ZN6apollo6detail") &&
         any_of(std::array{"17iterate_on_device", "15check_on_device",
                           "8TotalsOf", "10HeldTotals"},
                [&](StringRef Start) { return Name.starts_with(Start); });
}

/// Such as the slow path of a sine, which would cost each call its registers.
bool isOutOfLineInLibrary(const Function &Callee) {
  return Callee.getName().starts_with("__") &&
         Callee.hasFnAttribute(Attribute::NoInline) && !Callee.hasOptNone();
}

void moveToStack(CallBase &Allocation, std::uint64_t Size) {
  for (User *Use : make_early_inc_range(Allocation.users()))
    if (auto *Call = dyn_cast<CallBase>(Use);
        Call != nullptr &&
        Call->getCalledOperand()->getName() == "__kmpc_free_shared")
      Call->eraseFromParent();
  IRBuilder<> Builder(&Allocation.getFunction()->getEntryBlock().front());
  AllocaInst *Local =
      Builder.CreateAlloca(ArrayType::get(Builder.getInt8Ty(), Size));
  // The call does not tell, so take what a type of that size could need.
  Local->setAlignment(std::max(Allocation.getRetAlign().valueOrOne(),
                               commonAlignment(Align(128), Size)));
  Local->takeName(&Allocation);
  Allocation.replaceAllUsesWith(
      Builder.CreatePointerBitCastOrAddrSpaceCast(Local, Allocation.getType()));
  Allocation.eraseFromParent();
}

/// The link may bring in the callee's body, and OpenMPOpt runs again then. It
/// does not follow a pointer through this.
void hideArguments(CallBase &Call) {
  IRBuilder<> Builder(&Call);
  for (llvm::Use &Argument : Call.args())
    if (Argument->getType()->isPointerTy() && !isa<Constant>(Argument))
      Argument.set(Builder.CreateLaunderInvariantGroup(Argument));
}

void flatten(Function &Iteration) {
  inlineEverything(Iteration, [](const Function &Callee) {
    return isOutOfLineInLibrary(Callee) || isNoteOfGlobal(Callee);
  });
  SmallVector<WeakVH> Calls;
  for (Instruction &I : instructions(Iteration))
    if (isa<CallBase>(I))
      Calls.emplace_back(&I);
  for (Value *Remaining : Calls) {
    auto *Call = cast_or_null<CallBase>(Remaining);
    const Function *Callee = Call != nullptr ? calleeOf(*Call) : nullptr;
    if (Callee == nullptr || Callee->isIntrinsic())
      continue;
    if (isNoteOfGlobal(*Callee))
      relocateGlobal(*Call);
    else if (Callee->getName() != "__kmpc_alloc_shared")
      hideArguments(*Call);
    else if (const auto *Size = dyn_cast<ConstantInt>(Call->getArgOperand(0)))
      moveToStack(*Call, Size->getZExtValue());
  }
  // Or the linker might choose another file's.
  Iteration.setComdat(nullptr);
  Iteration.setLinkage(GlobalValue::InternalLinkage);
}

bool isComputedAddress(const Instruction &I) {
  if (const auto *Element = dyn_cast<GetElementPtrInst>(&I))
    return !Element->hasAllConstantIndices();
  return I.getType()->isPointerTy() && isa<PHINode, SelectInst>(I);
}

void hideIndexedObjects(Function &F) {
  SmallSetVector<Value *, 8> Indexed;
  for (const Instruction &I : instructions(F)) {
    SmallVector<const Value *> Objects;
    if (isComputedAddress(I))
      getUnderlyingObjects(&I, Objects, nullptr, /*MaxLookup=*/0);
    for (const Value *Object : Objects)
      if (isa<AllocaInst, GlobalVariable>(Object))
        Indexed.insert(const_cast<Value *>(Object));
  }
  for (Value *Object : Indexed) {
    auto *Local = dyn_cast<AllocaInst>(Object);
    IRBuilder<> Builder(Local != nullptr ? Local->getNextNode()
                                         : F.getEntryBlock().getTerminator());
    Constant *Nothing = Constant::getNullValue(Builder.getPtrTy());
    Builder.CreateIntrinsic(
        Intrinsic::var_annotation, {Object->getType(), Nothing->getType()},
        {Object, Nothing, Nothing, Builder.getInt32(0), Nothing});
  }
}

/// The name of a region, or of a part of it, holds that of its function.
bool isOfKernel(const Function &F) {
  return !F.isDeclaration() && F.getName().contains("_ZN6apollo6detail");
}

} // namespace

bool isDeviceCodeWithKernels(const Module &M) {
  return M.getModuleFlag("openmp-device") != nullptr && any_of(M, isOfKernel);
}

void flattenDeviceIterations(Module &M) {
  linkFoldedGlobals(M);
  SmallVector<Function *> Iterations;
  for (Function &F : M)
    if (isCalledByRegion(F))
      Iterations.push_back(&F);
  for (Function *Iteration : Iterations)
    flatten(*Iteration);
}

void hideIndexedObjects(Module &M) {
  for (Function &F : M)
    if (isOfKernel(F))
      hideIndexedObjects(F);
}

} // namespace apollo
