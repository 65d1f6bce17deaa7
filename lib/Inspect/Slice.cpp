#include "Inspect/Slice.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

/// Whether, within one iteration of the forall, no load sees the store.
bool areApart(const Site &Write, const Site &Read,
              const SliceRequest &Request) {
  ScalarEvolution &Evolution = Request.Evolution;
  const SCEV *Stored = Evolution.getSCEV(Write.Pointer);
  const auto *Gap = dyn_cast<SCEVConstant>(
      Evolution.getMinusSCEV(Evolution.getSCEV(Read.Pointer), Stored));
  const auto WriteSize = Write.Size->constant();
  const auto ReadSize = Read.Size->constant();
  if (Gap == nullptr || !WriteSize || !ReadSize)
    return false;
  const std::int64_t Start = Gap->getAPInt().getSExtValue();

  const Loop *Around = Request.Loops.getLoopFor(Write.At->getParent());
  if (Around == nullptr ||
      Evolution.isLoopInvariant(Stored, Around->getOutermostLoop()))
    return Start >= *WriteSize || Start <= -*ReadSize;

  // One walk over an array: other members, or each element before its store.
  const auto *Walk = dyn_cast<SCEVAddRecExpr>(Stored);
  const auto *Step =
      Walk != nullptr
          ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution))
          : nullptr;
  if (Step == nullptr || Walk->getLoop() != Around || !Around->isOutermost() ||
      !Around->contains(Read.At))
    return false;
  const std::int64_t Stride = std::abs(Step->getAPInt().getSExtValue());
  const std::int64_t Within = ((Start % Stride) + Stride) % Stride;
  if (Start == 0 && std::max(*ReadSize, *WriteSize) <= Stride)
    return Request.Dominators.dominates(Read.At, Write.At);
  return Within >= *WriteSize && Within + *ReadSize <= Stride;
}

class Slicer {
public:
  explicit Slicer(const SliceRequest &Request)
      : Request(Request), Below(Request.F) {
    for (const BasicBlock &Fork : Request.F)
      for (const BasicBlock *Arm : successors(&Fork))
        for (; Arm != nullptr && Arm != joinOf(&Fork); Arm = joinOf(Arm))
          Controllers[Arm].push_back(&Fork);
  }

  std::optional<Slice> run() && {
    keepCriteria();
    if (Result.Touches.empty() && Result.Relations.empty())
      return std::nullopt;
    while (!Pending.empty())
      keepSourcesOf(*Pending.pop_back_val());

    for (const BasicBlock &Block : Request.F) {
      const BasicBlock *Next = &Block;
      while (Next != nullptr && !Blocks.contains(Next))
        Next = joinOf(Next);
      Result.Leads[&Block] = Next;
    }
    return std::move(Result);
  }

private:
  const BasicBlock *joinOf(const BasicBlock *Block) const {
    return Below.getNode(Block)->getIDom()->getBlock();
  }

  void keepCriteria() {
    for (const Site &S : Request.Sites) {
      if (S.isBounded() || S.Array == Input::Closure || S.IsInNestedKernel)
        continue;
      if (S.Length == nullptr && !S.Size->constant())
        noteObstacle(*S.At,
                     "it is passed to a function whose body is elsewhere");
      auto &Touches = Result.Touches[S.At];
      if (none_of(Touches, [&](const Site *Other) {
            return Other->Kind == S.Kind && Other->Pointer == S.Pointer;
          }))
        Touches.push_back(&S);
      keepBlock(S.At->getParent());
      keep(S.Pointer);
      keep(S.Length);
    }
    for (const Relation &Pair : Request.Relations) {
      if (none_of(Pair.Arrays, [&](unsigned Array) {
            return Request.Table.Inputs[Array].IsIndirect &&
                   mayMove(Array, Request.Table.Inputs);
          }))
        continue;
      Result.Relations[Pair.At] = &Pair;
      keepBlock(Pair.At->getParent());
      keep(Pair.One);
      keep(Pair.Other);
    }
  }

  void keep(const Value *V) {
    const auto *I = dyn_cast_or_null<Instruction>(V);
    if (I != nullptr && Result.Instructions.insert(I).second)
      Pending.push_back(I);
  }

  void keepBlock(const BasicBlock *Block) {
    if (Blocks.insert(Block).second)
      for (const BasicBlock *Fork : Controllers.lookup(Block))
        keep(Fork->getTerminator());
  }

  void keepSourcesOf(const Instruction &I) {
    keepBlock(I.getParent());
    for (const Value *Operand : I.operands())
      keep(Operand);
    if (const auto *Phi = dyn_cast<PHINode>(&I))
      for (const BasicBlock *From : Phi->blocks())
        keep(From->getTerminator());

    if (I.isAtomic())
      noteObstacle(I, "it depends on the result of an atomic operation");
    else if (const auto *Load = dyn_cast<LoadInst>(&I))
      keepStoresBefore(I, Load->getPointerOperand());
    else if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
      keepStoresBefore(I, Copy->getRawSource());
  }

  void keepStoresBefore(const Instruction &Load, const Value *Pointer) {
    for (const Base &Source : Request.Pointers.of(Pointer))
      if (Source.Is == Base::Kind::Private)
        keepStoresToLocal(Source, Load);
    for (const Site &Read : Request.Sites)
      if (Read.At == &Load && Read.Kind == Use::Read)
        keepStoresToShared(Read);
  }

  void keepStoresToLocal(const Base &Local, const Instruction &Load) {
    Result.RemembersStores |= Load.getType()->isPointerTy();
    if (!isa<AllocaInst>(Local.Object) || !Locals.insert(Local.Object).second)
      return;
    const auto IsLocal = [&](const Value *Pointer) {
      return Pointer->getType()->isPointerTy() &&
             is_contained(Request.Pointers.of(Pointer), Local);
    };
    for (const Instruction &I : instructions(Request.F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (isa<StoreInst>(I) && IsLocal(I.getOperand(1))) {
        Result.RemembersStores |= I.getOperand(0)->getType()->isPointerTy();
        keep(&I);
      } else if (isa<MemIntrinsic, AtomicRMWInst, AtomicCmpXchgInst>(I)) {
        if (IsLocal(I.getOperand(0)))
          keep(&I);
      } else if (Call != nullptr && !isMarker(*Call) &&
                 any_of(Call->args(), IsLocal)) {
        keep(&I);
      }
    }
  }

  void keepStoresToShared(const Site &Read) {
    Result.LoadedArrays.insert(Read.Array);
    for (const Site &Write : Request.Sites) {
      if (Write.Kind == Use::Read || Write.IsWholeCopy)
        continue;
      const bool IsOfOthers = Write.At->isAtomic() || !Request.IsIndependent;
      if (!IsOfOthers && !isPotentiallyReachable(Write.At, Read.At))
        continue;
      if (Write.Array != Read.Array) {
        Result.StoredEarly.insert(Write.Array);
      } else if (IsOfOthers || !areApart(Write, Read, Request)) {
        if (IsOfOthers || !isa<StoreInst>(Write.At))
          noteObstacle(*Read.At, "it depends on data that the loop changes");
        Result.RemembersStores = true;
        keep(Write.At);
      }
    }
  }

  void noteObstacle(const Instruction &At, const char *Reason) {
    if (!Result.Obstacle)
      Result.Obstacle = refusalAt(&At, Reason, "");
  }

  const SliceRequest &Request;
  PostDominatorTree Below;
  /// The blocks whose branches decide whether a block runs.
  DenseMap<const BasicBlock *, SmallVector<const BasicBlock *, 2>> Controllers;
  SmallPtrSet<const BasicBlock *, 16> Blocks;
  SmallPtrSet<const Value *, 4> Locals;
  SmallVector<const Instruction *> Pending;
  Slice Result;
};

} // namespace

std::optional<Slice> sliceAddresses(const SliceRequest &Request) {
  return Slicer(Request).run();
}

} // namespace apollo
