#include "IR/Inline.h"

#include "IR/Marks.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

#include <deque>

using namespace llvm;

namespace apollo {
namespace {

constexpr unsigned MostInstructions = 200000;
constexpr StringLiteral RecursiveMark = "apollo-recursive";
constexpr StringLiteral TooLargeMark = "apollo-too-large";

/// A function that was inlined, and the one that it was inlined into.
struct Frame {
  const Function *Callee;
  const Frame *Caller;
};

bool isActive(const Function *Callee, const Frame *Innermost) {
  for (; Innermost != nullptr; Innermost = Innermost->Caller)
    if (Innermost->Callee == Callee)
      return true;
  return false;
}

std::optional<NotInlined> findObstacle(const CallBase &Call) {
  Function *Callee = calleeOf(Call);
  if (Callee == nullptr)
    return NotInlined::Indirect;
  // The body of an extern template is visible, but is not linked on the device.
  if (Callee->isDeclaration() || Callee->isInterposable() ||
      (Callee->hasAvailableExternallyLinkage() &&
       !Callee->hasFnAttribute(Attribute::AlwaysInline)))
    return NotInlined::NoBody;
  if (Callee->hasFnAttribute(VariantMark))
    return NotInlined::HasVariant;
  if (Call.hasFnAttr(RecursiveMark))
    return NotInlined::Recursive;
  if (Call.hasFnAttr(TooLargeMark))
    return NotInlined::TooLarge;
  if (Callee->getFnAttribute("target-features") !=
          Call.getCaller()->getFnAttribute("target-features") &&
      !Callee->hasFnAttribute(Attribute::AlwaysInline))
    return NotInlined::OtherInstructionSet;
  if (Callee->isPresplitCoroutine() || Callee->isVarArg() ||
      Callee->getFunctionType() != Call.getFunctionType())
    return NotInlined::Unsuitable;
  return std::nullopt;
}

/// The device has its own copy, unless that would hold the host's addresses.
bool isLiteral(const GlobalVariable &Global) {
  return Global.hasPrivateLinkage() &&
         !Global.getInitializer()->needsRelocation();
}

/// The inliner would fold loads from constants, which the device must link.
class OpaqueConstants {
public:
  explicit OpaqueConstants(llvm::Module &M) {
    for (GlobalVariable &Global : M.globals())
      if (Global.isConstant() && !isLiteral(Global) &&
          !Global.isExternallyInitialized())
        Hidden.emplace_back(&Global)->setExternallyInitialized(true);
  }
  OpaqueConstants(const OpaqueConstants &) = delete;
  OpaqueConstants &operator=(const OpaqueConstants &) = delete;
  ~OpaqueConstants() {
    for (GlobalVariable *Global : Hidden)
      Global->setExternallyInitialized(false);
  }

private:
  SmallVector<GlobalVariable *> Hidden;
};

void inheritStaticLocals(Function &Caller, const Function &Callee) {
  for (const Attribute Mark : Callee.getAttributes().getFnAttrs())
    if (Mark.isStringAttribute() &&
        Mark.getKindAsString().starts_with(DefinesMark))
      Caller.addFnAttr(Mark);
}

} // namespace

Function *calleeOf(const CallBase &Call) {
  return dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
}

NotInlined whyNotInlined(const CallBase &Call) {
  return findObstacle(Call).value_or(NotInlined::Unsuitable);
}

void removeUnwinding(Function &F) {
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
  EliminateUnreachableBlocks(F);
}

bool callsAnyOf(const CallBase &Call, ArrayRef<StringRef> Starts) {
  return any_of(Starts, [&](StringRef Start) {
    return Call.getCalledOperand()->getName().starts_with(Start);
  });
}

void eraseCall(CallBase &Call) {
  if (!Call.use_empty())
    Call.replaceAllUsesWith(new FreezeInst(PoisonValue::get(Call.getType()), "",
                                           Call.getIterator()));
  Call.eraseFromParent();
}

void detachFromObjects(Function &F,
                       function_ref<bool(const Function &)> IsMember) {
  // Null would be undefined behaviour, which LLVM removes.
  Constant *Elsewhere = F.getParent()->getOrInsertGlobal(
      "apollo.elsewhere", Type::getInt8Ty(F.getContext()));
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call != nullptr &&
                                             calleeOf(*Call) != nullptr &&
                                             IsMember(*calleeOf(*Call)))
      Call->setArgOperand(0, Elsewhere);
}

bool removeCallbacks(Function &F) {
  bool HasAny = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call != nullptr && Call->hasFnAttr(CallbacksMark)) {
      Call->eraseFromParent();
      HasAny = true;
    }
  return HasAny;
}

bool inlineEverything(Function &F,
                      function_ref<bool(const Function &)> IsKept) {
  const OpaqueConstants Unfolded(*F.getParent());
  std::deque<Frame> Frames;
  std::deque<std::pair<WeakVH, const Frame *>> Pending;
  for (Instruction &I : instructions(F))
    if (isa<CallBase>(I))
      Pending.emplace_back(&I, nullptr);

  unsigned Size = F.getInstructionCount();
  bool InlinedAny = false;
  for (; !Pending.empty(); Pending.pop_front()) {
    const auto [Handle, Caller] = Pending.front();
    auto *Call = cast_or_null<CallBase>(Handle);
    if (Call == nullptr || findObstacle(*Call))
      continue;
    Function *Callee = calleeOf(*Call);
    if (IsKept && IsKept(*Callee))
      continue;
    const bool IsRecursive = isActive(Callee, Caller);
    if (IsRecursive || Size > MostInstructions) {
      Call->addFnAttr(Attribute::get(
          F.getContext(), IsRecursive ? RecursiveMark : TooLargeMark));
      continue;
    }

    Call->setCalledFunction(Callee);
    InlineFunctionInfo Info;
    if (!InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
      continue;
    InlinedAny = true;
    inheritStaticLocals(F, *Callee);
    Size += Callee->getInstructionCount();
    const Frame &Entered = Frames.emplace_back(Frame{Callee, Caller});
    for (CallBase *Inner : Info.InlinedCallSites)
      Pending.emplace_back(Inner, &Entered);
  }
  return InlinedAny;
}

} // namespace apollo
