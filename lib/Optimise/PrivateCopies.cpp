#include "Optimise/PrivateCopies.h"

#include "IR/LibraryFunctions.h"
#include "Support/Versions.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr const char *PrivateMark = "apollo.private";

// As in detail::PrivateCopies, whose first range is the hull.
constexpr unsigned MostUpdates = 32;
enum RangeField : std::uint8_t { RangeLow, RangeSize, RangeShift, RangeFields };

/// As detail::Summand.
std::optional<unsigned> summandOf(const Type &Term) {
  if (Term.isIntegerTy(32) || Term.isIntegerTy(64))
    return Term.isIntegerTy(64) ? 1 : 0;
  if (Term.isFloatTy() || Term.isDoubleTy())
    return Term.isDoubleTy() ? 3 : 2;
  return std::nullopt;
}

/// As the body's copy is. An argument may lead anywhere: at -O3, LLVM passes
/// captured pointers in place of the body.
bool isLocal(const Value *Pointer) {
  return isa<AllocaInst>(getUnderlyingObject(Pointer, /*MaxLookup=*/0));
}

bool isPlainAccess(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile();
}

bool touchesNoData(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call == nullptr || !I.mayReadOrWriteMemory())
    return !I.mayReadOrWriteMemory();
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(Call))
    return Intrinsic->isAssumeLikeIntrinsic();
  return Call->getCalledFunction() != nullptr &&
         isMathFunction(*Call->getCalledFunction()) &&
         none_of(Call->args(), [](const Value *Argument) {
           return Argument->getType()->isPointerTy();
         });
}

SmallPtrSet<const Instruction *, 32>
instructionsAfter(ArrayRef<Instruction *> Sums) {
  SmallPtrSet<const Instruction *, 32> Later;
  df_iterator_default_set<const BasicBlock *> Seen;
  for (const Instruction *Sum : Sums) {
    for (const Instruction *I = Sum->getNextNode(); I != nullptr;
         I = I->getNextNode())
      Later.insert(I);
    for (const BasicBlock *Next : successors(Sum->getParent()))
      for (const BasicBlock *Block : depth_first_ext(Next, Seen))
        for (const Instruction &I : *Block)
          Later.insert(&I);
  }
  return Later;
}

/// Null unless it is the private variant.
Value *privateCopiesOf(Function &Variant) {
  if (!Variant.getName().starts_with("_ZN6apollo6detail17WithPrivateCopiesI"))
    return nullptr;
  for (Instruction &I : instructions(Variant))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call != nullptr &&
        Call->getCalledOperand()->getName().contains("20begin_private_copies"))
      return dyn_cast<AllocaInst>(Call->getArgOperand(0));
  return nullptr;
}

class Privatiser {
public:
  Privatiser(Function &Variant, Value &Copies)
      : M(*Variant.getParent()), Copies(Copies), Build(M.getContext()),
        Rarely(MDBuilder(M.getContext()).createUnlikelyBranchWeights()) {}

  void rewrite(Instruction &I) {
    Build.SetInsertPoint(&I);
    if (isBlindSum(I) && Updates < MostUpdates)
      addToCopy(cast<AtomicRMWInst>(I));
    else if (isPlainAccess(I))
      mergeBytesOf(I);
    else if (!isBlindSum(I))
      mergeBytes(Constant::getNullValue(Build.getPtrTy()), 0);
  }

private:
  Value *load(unsigned Range, RangeField Field) {
    return Build.CreateLoad(
        Build.getInt64Ty(),
        Build.CreateConstGEP1_32(Build.getInt64Ty(), &Copies,
                                 (Range * RangeFields) + Field));
  }

  void callRuntime(StringRef Name, ArrayRef<Value *> Arguments) {
    SmallVector<Type *> Types;
    for (const Value *Argument : Arguments)
      Types.push_back(Argument->getType());
    Build
        .CreateCall(
            M.getOrInsertFunction(
                Name, FunctionType::get(Build.getVoidTy(), Types, false)),
            Arguments)
        ->setDoesNotThrow();
  }

  void mergeBytes(Value *Pointer, std::uint64_t Size) {
    callRuntime("apollo_merge_private_bytes",
                {&Copies, Pointer, Build.getInt64(Size)});
  }

  void mergeBytesOf(Instruction &Access) {
    Value *Pointer = getLoadStorePointerOperand(&Access);
    if (isLocal(Pointer))
      return;
    const std::uint64_t Size =
        M.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
    // Whether its last byte lies from the hull's start to just past its end.
    Value *Last =
        Build.CreateAdd(Build.CreatePtrToInt(Pointer, Build.getInt64Ty()),
                        Build.getInt64(Size - 1));
    Value *Offset = Build.CreateSub(Last, load(0, RangeLow));
    Value *Overlaps = Build.CreateICmpULT(
        Offset, Build.CreateAdd(load(0, RangeSize), Build.getInt64(Size - 1)));
    Build.SetInsertPoint(
        SplitBlockAndInsertIfThen(Overlaps, Access.getIterator(),
                                  /*Unreachable=*/false, Rarely));
    mergeBytes(Pointer, Size);
  }

  void addToCopy(AtomicRMWInst &Sum) {
    const unsigned Update = Updates++;
    const unsigned Range = Update + 1;
    Type *Number = Sum.getType();
    const bool IsReal = Number->isFloatingPointTy();
    Value *Term = Sum.getValOperand();
    if (is_contained({AtomicRMWInst::Sub, AtomicRMWInst::FSub},
                     Sum.getOperation()))
      Term = IsReal ? Build.CreateFNeg(Term) : Build.CreateNeg(Term);
    Value *Address =
        Build.CreatePtrToInt(Sum.getPointerOperand(), Build.getInt64Ty());
    Value *Offset = Build.CreateSub(Address, load(Range, RangeLow));
    Instruction *IfOutside = nullptr;
    Instruction *IfInside = nullptr;
    SplitBlockAndInsertIfThenElse(
        Build.CreateICmpUGE(Offset, load(Range, RangeSize)), Sum.getIterator(),
        &IfOutside, &IfInside, Rarely);

    Build.SetInsertPoint(IfInside);
    Value *Copy = Build.CreateIntToPtr(
        Build.CreateAdd(Address, load(Range, RangeShift)), Build.getPtrTy());
    Value *Before = Build.CreateLoad(Number, Copy);
    Build.CreateStore(IsReal ? Build.CreateFAdd(Before, Term)
                             : Build.CreateAdd(Before, Term),
                      Copy);

    Build.SetInsertPoint(IfOutside);
    Value *Bits = Build.CreateZExt(
        Build.CreateBitCast(Term,
                            Build.getIntNTy(Number->getScalarSizeInBits())),
        Build.getInt64Ty());
    callRuntime("apollo_add_privately",
                {&Copies, Build.getInt32(Update), Sum.getPointerOperand(),
                 Build.getInt32(summandOf(*Number).value_or(0)), Bits});
    Sum.eraseFromParent();
  }

  Module &M;
  Value &Copies;
  IRBuilder<> Build;
  MDNode *Rarely;
  unsigned Updates = 0;
};

} // namespace

bool isBlindSum(const Instruction &I) {
  const auto *Sum = dyn_cast<AtomicRMWInst>(&I);
  return Sum != nullptr && Sum->use_empty() && summandOf(*Sum->getType()) &&
         Sum->getOrdering() == AtomicOrdering::Monotonic &&
         Sum->getPointerAddressSpace() == 0 &&
         Sum->getAlign().value() * 8 >= Sum->getType()->getScalarSizeInBits() &&
         is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub,
                       AtomicRMWInst::FAdd, AtomicRMWInst::FSub},
                      Sum->getOperation());
}

void markBlindSums(Function &Iteration) {
  SmallVector<Instruction *> Sums;
  for (Instruction &I : instructions(Iteration))
    if (isBlindSum(I) && !I.isVolatile())
      Sums.push_back(&I);
  // The copy of a local would be merged after its life has ended.
  const auto MayGoToLocal = [](const Instruction &I) {
    if (isa<AllocaInst>(I))
      return mayBeCaptured(I);
    SmallVector<const Value *> Objects;
    if (isBlindSum(I))
      getUnderlyingObjects(I.getOperand(0), Objects, nullptr, /*MaxLookup=*/0);
    return any_of(Objects, IsaPred<AllocaInst>);
  };
  if (Sums.empty() || Iteration.hasFnAttribute(Attribute::StrictFP) ||
      any_of(instructions(Iteration), MayGoToLocal) ||
      any_of(instructions(Iteration), [](const Instruction &I) {
        return isBlindSum(I) && I.isVolatile();
      }))
    return;

  const auto Later = instructionsAfter(Sums);
  for (Instruction &I : instructions(Iteration)) {
    const bool IsMarked = isPlainAccess(I) || isa<MemIntrinsic>(I)
                              ? Later.contains(&I)
                              : !touchesNoData(I);
    if (IsMarked)
      I.setMetadata(PrivateMark, MDNode::get(I.getContext(), {}));
  }
}

void usePrivateCopies(Function &Variant) {
  const unsigned Mark = Variant.getContext().getMDKindID(PrivateMark);
  SmallVector<Instruction *> Marked;
  for (Instruction &I : instructions(Variant))
    if (I.hasMetadata(Mark)) {
      I.setMetadata(Mark, nullptr);
      Marked.push_back(&I);
    }
  if (Value *Copies = privateCopiesOf(Variant)) {
    Privatiser Rewriter(Variant, *Copies);
    for (Instruction *I : Marked)
      Rewriter.rewrite(*I);
  }
}

} // namespace apollo
