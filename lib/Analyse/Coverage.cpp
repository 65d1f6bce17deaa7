#include "Analyse/Coverage.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace apollo {
namespace {

/// Bytes from the start of the array.
struct Span {
  const SCEV *Begin;
  const SCEV *End;
};

class Prover {
public:
  Prover(Value &Array, const SCEV *Size, FunctionAnalyses &Known)
      : Array(Array), Size(Size), Known(Known), Evolution(Known.Evolution) {}

  bool isCovered(const MemoryUse &Read, ArrayRef<MemoryUse> Writes) {
    SmallVector<Span> Written;
    for (const MemoryUse &Write : Writes)
      addWrittenBefore(*Read.At, Write, Written);
    if (covers(Written, {Evolution.getZero(Size->getType()), Size}, *Read.At))
      return true;
    std::optional<Span> Wanted = spanOf(Read);
    for (const Loop *L = loopOf(*Read.At); Wanted; L = L->getParentLoop()) {
      if (covers(Written, *Wanted, *Read.At))
        return true;
      if (L == nullptr)
        break;
      Wanted = overLoop(*Wanted, *Read.At->getParent(), *L);
    }
    return false;
  }

private:
  const Loop *loopOf(const Instruction &I) const {
    return Known.Loops.getLoopFor(I.getParent());
  }

  const SCEV *wide(const SCEV *Count) const {
    return Evolution.getNoopOrZeroExtend(Count, Size->getType());
  }

  std::optional<Span> spanOf(const MemoryUse &Access) const {
    const SCEV *Address = Evolution.getSCEV(Access.Pointer);
    if (Evolution.getPointerBase(Address) != Evolution.getSCEV(&Array))
      return std::nullopt;
    const SCEV *Begin = Evolution.removePointerBase(Address);
    return Span{Begin, Evolution.getAddExpr(
                           Begin, wide(Evolution.getSCEV(Access.Size)))};
  }

  /// Null unless the span moves by a fixed step in each iteration.
  const SCEVAddRecExpr *motionOf(Span Each, const Loop &L) const {
    const auto *Begin = dyn_cast<SCEVAddRecExpr>(Each.Begin);
    return Begin != nullptr && Begin->getLoop() == &L && Begin->isAffine() &&
                   Evolution.isLoopInvariant(lengthOf(Each), &L)
               ? Begin
               : nullptr;
  }

  const SCEV *lengthOf(Span Each) const {
    return Evolution.getMinusSCEV(Each.End, Each.Begin);
  }

  /// The least span that holds those of all iterations that reach the block.
  std::optional<Span> overLoop(Span Each, const BasicBlock &Block,
                               const Loop &L) const {
    if (Evolution.isLoopInvariant(Each.Begin, &L) &&
        Evolution.isLoopInvariant(Each.End, &L))
      return Each;
    const SCEVAddRecExpr *Motion = motionOf(Each, L);
    const BasicBlock *Test = L.getExitingBlock();
    const SCEV *Last = Evolution.getBackedgeTakenCount(&L);
    if (Motion == nullptr || Test == nullptr || isa<SCEVCouldNotCompute>(Last))
      return std::nullopt;
    Last = wide(Last);
    if (Known.Dominators.properlyDominates(Test, &Block))
      Last = Evolution.getMinusSCEV(Last, Evolution.getOne(Last->getType()));
    const SCEV *Step = Motion->getStepRecurrence(Evolution);
    const SCEV *Low = Motion->getStart();
    const SCEV *High =
        Evolution.getAddExpr(Low, Evolution.getMulExpr(Step, Last));
    if (Evolution.isKnownNegative(Step))
      std::swap(Low, High);
    else if (Step != lengthOf(Each) && !Evolution.isKnownNonNegative(Step))
      return std::nullopt;
    return Span{Low, Evolution.getAddExpr(High, lengthOf(Each))};
  }

  /// Null unless each iteration writes the span next to the last one's.
  const SCEVAddRecExpr *denseMotionOf(Span Each, const BasicBlock &Block,
                                      const Loop &L) const {
    const SCEVAddRecExpr *Motion = motionOf(Each, L);
    if (Motion == nullptr || L.getLoopLatch() == nullptr ||
        !Known.Dominators.dominates(&Block, L.getLoopLatch()))
      return nullptr;
    const SCEV *Step = Motion->getStepRecurrence(Evolution);
    return Step == lengthOf(Each) ||
                   (isa<SCEVConstant>(Step) &&
                    Step == Evolution.getNegativeSCEV(lengthOf(Each)))
               ? Motion
               : nullptr;
  }

  void addWrittenBefore(const Instruction &Read, const MemoryUse &Write,
                        SmallVectorImpl<Span> &Written) const {
    std::optional<Span> Done = spanOf(Write);
    // Once this has run, all of that span is written.
    const Instruction *At = Write.At;
    const Loop *L = loopOf(*At);
    for (; Done && L != nullptr && !L->contains(&Read);
         L = L->getParentLoop()) {
      if (denseMotionOf(*Done, *At->getParent(), *L) == nullptr)
        return;
      Done = overLoop(*Done, *At->getParent(), *L);
      At = L->getHeader()->getTerminator();
    }
    if (!Done)
      return;
    if (At != &Read && Known.Dominators.dominates(At, &Read))
      Written.push_back(*Done);
    // What the earlier iterations of a loop around both have written.
    if (const SCEVAddRecExpr *Motion =
            L != nullptr ? denseMotionOf(*Done, *At->getParent(), *L) : nullptr;
        Motion != nullptr &&
        Motion->getStepRecurrence(Evolution) == lengthOf(*Done))
      Written.push_back({Motion->getStart(), Motion});
  }

  bool isAtMost(const SCEV *One, const SCEV *Other,
                const Instruction &Read) const {
    const SCEV *Gap = Evolution.getMinusSCEV(Other, One);
    for (const Loop *L = loopOf(Read); L != nullptr; L = L->getParentLoop())
      if (Evolution.isKnownNonNegative(Evolution.applyLoopGuards(Gap, L)))
        return true;
    return Evolution.isKnownNonNegative(Gap) ||
           Evolution.isKnownPredicateAt(CmpInst::ICMP_SLE, One, Other, &Read);
  }

  /// No read is before the array's start, so a chain of spans may begin there.
  bool covers(ArrayRef<Span> Written, Span Wanted,
              const Instruction &Read) const {
    SetVector<const SCEV *> Reached;
    Reached.insert(Wanted.Begin);
    Reached.insert(Evolution.getZero(Size->getType()));
    for (std::size_t Next = 0; Next < Reached.size(); ++Next)
      for (const Span &Part : Written)
        if (isAtMost(Part.Begin, Reached[Next], Read) &&
            Reached.insert(Part.End) && isAtMost(Wanted.End, Part.End, Read))
          return true;
    return false;
  }

  Value &Array;
  const SCEV *Size;
  FunctionAnalyses &Known;
  ScalarEvolution &Evolution;
};

} // namespace

const Instruction *findUncoveredRead(Value &Array, const SCEV *Size,
                                     const MemoryUses &Uses,
                                     FunctionAnalyses &Known) {
  if (Uses.Escape != nullptr)
    return Uses.Escape;
  Prover Proof(Array, Size, Known);
  for (const MemoryUse &Read : Uses.Reads)
    if (!Proof.isCovered(Read, Uses.Writes))
      return Read.At;
  return nullptr;
}

} // namespace apollo
