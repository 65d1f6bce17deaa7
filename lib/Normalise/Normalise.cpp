#include "Normalise/Normalise.h"

#include "IR/Inline.h"
#include "IR/Marks.h"
#include "IR/Passes.h"
#include "Normalise/DeviceCode.h"
#include "Normalise/ForwardLoads.h"
#include "Normalise/Inputs.h"
#include "Normalise/Paths.h"
#include "Normalise/UnfoldLoads.h"
#include "Normalise/UnpackStructs.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

// Each round follows at least one more level of pointers. What is left after
// the last one is refused, not missed.
constexpr unsigned MostRounds = 64;
constexpr unsigned MostInliningRounds = 8;
constexpr StringLiteral HasMarkersMark = "apollo.has_markers";

void removeHints(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (Call != nullptr && isHint(*Call))
      Call->eraseFromParent();
  }
}

void markCopies(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<MemIntrinsic>(&I);
    if (Call == nullptr || Call->hasMetadata(HasMarkersMark))
      continue;
    Call->setMetadata(HasMarkersMark, MDNode::get(F.getContext(), {}));
    addCopyMarker(I, Use::Write, Call->getRawDest(), Call->getLength());
    if (auto *Copy = dyn_cast<MemTransferInst>(Call))
      addCopyMarker(I, Use::Read, Copy->getRawSource(), Call->getLength());
  }
}

bool collectWritesOnly(Instruction &Pointer,
                       SmallVectorImpl<Instruction *> &Writes) {
  return all_of(Pointer.uses(), [&](llvm::Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(User))
      return collectWritesOnly(*User, Writes);
    Writes.push_back(User);
    return isa<MemIntrinsic>(User) && U.getOperandNo() == 0;
  });
}

/// SROA leaves these for the unused parts of a copied object.
bool removeUnreadCopies(Function &F) {
  SmallVector<Instruction *> Dead;
  for (Instruction &I : F.getEntryBlock()) {
    SmallVector<Instruction *> Writes;
    if (isa<AllocaInst>(I) && collectWritesOnly(I, Writes))
      Dead.append(Writes);
  }
  for (Instruction *Write : Dead)
    Write->eraseFromParent();
  return !Dead.empty();
}

bool replaceByInput(LoadInst &Load, InputTable &Table) {
  const auto Location = Table.locate(Load.getPointerOperand(), Load.getType());
  if (!Location && !hasOddSize(Load))
    return false;
  const bool Always = isUnavoidable(&Load.getFunction()->getEntryBlock(),
                                    Load.getParent(), nullptr);
  if (!Location)
    return splitIntoInputs(Load, Table, Always);
  Load.replaceAllUsesWith(
      Table.load(*Location, Load.getType(), Load.getAlign(), Always));
  Load.eraseFromParent();
  return true;
}

/// A local reducer that the iteration has not constructed is a byte copy, whose
/// total the front end passes on.
bool isHeldContribution(const Instruction &I) {
  return isReducerNote(I) &&
         cast<CallBase>(I).getFnAttr(ReducerMark).getValueAsString() ==
             HeldContribution;
}

bool rewriteAccesses(Function &F, InputTable &Table) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (Load != nullptr && !Load->isAtomic() &&
        (replaceByInput(*Load, Table) || unfoldLoad(*Load, Table))) {
      Changed = true;
    } else if (isa<LoadInst, StoreInst>(I)) {
      Changed |= updateVolatileMark(I);
    } else if ((copyMarkerKind(I) || isHeldContribution(I)) &&
               isPrivate(I.getOperand(0))) {
      I.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

void simplify(Function &F, InputTable &Table, FunctionPasses &Passes) {
  rewriteAccesses(F, Table);
  bool Changed = true;
  for (unsigned Round = 0; Changed && Round < MostRounds; ++Round) {
    Changed = Passes.run(F, "sroa<preserve-cfg>");
    Changed |= removeUnreadCopies(F);
    Changed |= rewriteAccesses(F, Table);
    Changed |= forwardLocalMembers(F);
    Changed |= Passes.run(
        F, "lower-constant-intrinsics,instsimplify,simplifycfg,adce");
    Changed |= unpackStructs(F, Table);
  }
}

/// Unlike LICM, hoists divisions too: this code is never run.
void hoistInvariants(Function &F) {
  const DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  const auto OuterFirst = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst)) {
    BasicBlock *Preheader = L->getLoopPreheader();
    if (Preheader == nullptr)
      continue;
    LoopBlocksRPO Blocks(L);
    Blocks.perform(&Loops);
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : make_early_inc_range(*Block))
        if (!isa<PHINode, AllocaInst>(I) && !I.isTerminator() &&
            !I.mayReadOrWriteMemory() && L->hasLoopInvariantOperands(&I))
          I.moveBefore(*Preheader, Preheader->getTerminator()->getIterator());
  }
}

/// Scalar evolution would spell `i % n` as `i - i / n * n`, whose interval is
/// useless. It does not look through a freeze.
void hideRemainders(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (I.getOpcode() != Instruction::URem)
      continue;
    auto *Hidden = new FreezeInst(&I, "", std::next(I.getIterator()));
    I.replaceUsesWithIf(Hidden,
                        [&](llvm::Use &U) { return U.getUser() != Hidden; });
  }
}

} // namespace

void normalise(Function &F, InputTable &Table, Devices Target,
               RefusalCollector &Out) {
  FunctionPasses Passes;
  // Lets scalar evolution count loops such as `for (j = i; j <= n; j += s)`.
  F.setWillReturn();
  unsigned Round = 0;
  do {
    // Whatever may throw is refused, so handlers never run on the device.
    removeUnwinding(F);
    checkDeviceCode(F, Table, Target, Out);
    removeHints(F);
    markCopies(F);
    simplify(F, Table, Passes);
  } while (++Round < MostInliningRounds && inlineEverything(F));
  // A constant function pointer may have led to a call that cannot be inlined.
  checkCalls(F, Out);

  Passes.run(F, "loop-simplify");
  hideRemainders(F);
  hoistInvariants(F);
}

} // namespace apollo
