#include "Analyse/Analyse.h"

#include "Access/Atomics.h"
#include "Access/Directions.h"
#include "Access/Escapes.h"
#include "Access/Regions.h"
#include "Access/SymbolicEvaluator.h"
#include "Analyse/Alignment.h"
#include "Analyse/FunctionAnalyses.h"
#include "Analyse/HeldReducers.h"
#include "Analyse/Independence.h"
#include "Analyse/LaneObstacles.h"
#include "Analyse/Nesting.h"
#include "Analyse/Races.h"
#include "Analyse/Reducers.h"
#include "Analyse/Repeatability.h"
#include "Analyse/ThreadDependence.h"
#include "IR/Inline.h"
#include "Inspect/SlicePrinter.h"
#include "Normalise/DeviceCode.h"
#include "Normalise/Normalise.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace apollo {
namespace {

/// An inner loop multiplies its accesses only if its trip count is a constant.
std::uint64_t timesPerIteration(const Site &S, FunctionAnalyses &Known) {
  std::uint64_t Times = 1;
  const BasicBlock *Block = S.At->getParent();
  for (const Loop *L = Known.Loops.getLoopFor(Block); L != nullptr;
       L = L->getParentLoop()) {
    const unsigned Tests = Known.Evolution.getSmallConstantTripCount(L);
    const BasicBlock *Exit = L->getExitingBlock();
    if (Tests != 0 && Exit != nullptr)
      Times *= Known.Dominators.dominates(Block, Exit) ? Tests : Tests - 1;
  }
  return Times;
}

void measure(const std::vector<Site> &Sites, FunctionAnalyses &Known,
             Footprint &Result) {
  for (const Loop *L : Known.Loops.getLoopsInPreorder())
    Result.InnerLoopDepth = std::max(Result.InnerLoopDepth, L->getLoopDepth());

  std::set<std::tuple<Use, unsigned, Term, Term>> Places;
  std::set<std::pair<Use, const Instruction *>> Instructions;
  for (const Site &S : Sites) {
    if (S.IsWholeCopy || S.Array == Input::Closure ||
        !Instructions.emplace(S.Kind, S.At).second ||
        (S.isBounded() &&
         !Places.emplace(S.Kind, S.Array, S.Offset, S.Size).second))
      continue;
    (S.Kind == Use::Read ? Result.BytesRead : Result.BytesWritten) +=
        S.Size->constant().value_or(0) * timesPerIteration(S, Known);
  }
}

bool computesWithFloats(const Instruction &I) {
  const auto IsFloat = [](const Value *V) {
    return V->getType()->isFPOrFPVectorTy();
  };
  return !isa<LoadInst, StoreInst, PHINode, SelectInst>(I) &&
         (isa<SIToFPInst, UIToFPInst>(I) ||
          any_of(I.operand_values(), IsFloat));
}

void noteOperations(const Function &Iteration, Footprint &Result) {
  for (const Instruction &I : instructions(Iteration)) {
    const Nesting In = nestingOf(I);
    Result.NestsLoops |= In != Nesting::None;
    Result.MayLaunch |= In == Nesting::DeviceLoop;
    Result.UsesFloats |= computesWithFloats(I);
    Result.HasAtomics |= I.isAtomic();
    Result.HasHostAtomics |= I.isAtomic() && In != Nesting::DeviceLoop;
  }
}

void relatePointers(const std::vector<Relation> &Relations,
                    const std::vector<Input> &Inputs, Footprint &Result) {
  for (const Relation &Pair : Relations) {
    std::optional<unsigned> First;
    for (const unsigned Array : Pair.Arrays) {
      if (Inputs[Array].IsIndirect || !Inputs[Array].isFollowed())
        continue;
      if (First)
        Result.Related.insert(std::minmax(*First, Array));
      else
        First = Array;
    }
  }
}

void addInspector(const SliceRequest &Request, InputTable &Table,
                  Footprint &Result, RefusalCollector &Out) {
  std::optional<Slice> Part = sliceAddresses(Request);
  if (!Part)
    return;
  Result.Slice = printSlice(*Part, Request.F, Table);
  if (!Part->Obstacle)
    return;
  Result.NoSlice = Part->Obstacle->Reason;
  // A plain array may turn out at launch to be one whose extent is known.
  const auto Refuse = [&](const Instruction *At) {
    Out.refuse(At,
               "the extent behind this loaded pointer cannot be found: " +
                   Result.NoSlice,
               "use one flat std::vector, or compute the subscripts in an "
               "earlier loop");
  };
  for (const Site &S : Request.Sites)
    if (Table.Inputs[S.Array].IsIndirect && !S.IsInNestedKernel)
      return Refuse(S.At);
  for (const Relation &Pair : Request.Relations)
    if (Part->Relations.contains(Pair.At))
      return Refuse(Pair.At);
}

/// Notes any store to a thread's copy of the body, and returns the sites
/// that threads share.
std::vector<Site> sharedSites(std::vector<Site> Sites, const InputTable &Table,
                              const LoopTraits &Traits, Footprint &Result,
                              RefusalCollector &Out) {
  erase_if(Sites, [&](const Site &S) {
    if (!Traits.Contract.CopiesBody ||
        !isInThreadsCopy(S.Array, Table.Inputs, Traits.PrivatePointers))
      return false;
    if (S.Kind == Use::Read)
      return true;
    if (Traits.Contract.HasScratchSpace) {
      Result.UsesScratchSpace = true;
      Out.refuse(S.At, "it stores to scratch space that is each thread's own",
                 "use a local array of constant size");
    } else if (!Result.ThreadDependence) {
      Result.ThreadDependence = keepsState(S.At);
    }
    return true;
  });
  return Sites;
}

/// A sequential loop's reducers add to the body itself. No closed form depends
/// on what is stored there, but an inspector would miss it.
void forgetOwnTotals(std::vector<Site> &Sites) {
  if (all_of(Sites, [](const Site &S) { return S.isBounded(); }))
    erase_if(Sites, [](const Site &S) {
      return S.Array == Input::Closure && S.Kind != Use::Read &&
             S.Offset->constant() && S.Size->constant();
    });
}

/// Whether the body could count on a thread's own copy of it, or on the order
/// of its iterations.
void checkGuarantees(const LoopTraits &Traits, const std::vector<Site> &Shared,
                     bool IsDataKnown, Footprint &Result) {
  const LoopContract &Contract = Traits.Contract;
  if (Contract.CopiesBody && !Contract.HasScratchSpace &&
      !Result.ThreadDependence &&
      (!Result.CanCopyBody || (Result.IsCostlyToCopy && !IsDataKnown)))
    Result.ThreadDependence = keepsState(nullptr);
  Result.MayNeedOrder = Contract.HasThreadGuarantees &&
                        (!IsDataKnown || suggestsDependence(Shared));
  if (!Result.ThreadDependence &&
      (Contract.PromisesOrder ||
       (Contract.HasStaticShares && Result.MayNeedOrder)))
    Result.ThreadDependence =
        findDependence(Shared, Result.IsComplete && !Traits.IsUnified);
}

/// Nothing if it added to `Excluded`, and must be run again.
std::optional<Footprint> tryAnalyse(Function &F, const LoopTraits &Traits,
                                    std::set<InputPath> &Excluded) {
  const LoopContract &Contract = Traits.Contract;
  const bool IsIndependent = Contract.Runs != Policy::Serial;
  Footprint Result;
  Result.Terms = std::make_unique<TermPool>();
  Result.IndexIsSigned = Traits.IndexIsSigned;
  InputTable Table(F, Excluded, Traits.IsUnified);
  // Unified memory lifts the refusals that are about data.
  RefusalCollector AboutCode;
  RefusalCollector AboutData;
  Result.RunsCallbacks = Contract.ChecksCallbacks && removeCallbacks(F);
  // Before too, because simplifying can leave no trace of a nested loop.
  noteOperations(F, Result);
  if (Contract.HasThreadGuarantees)
    Result.ThreadDependence = findHandler(F);
  Result.Alignment = greatestAlignment(F);
  normalise(F, Table, Traits.Target, AboutCode);
  if (Contract.HasThreadGuarantees && !Result.ThreadDependence)
    Result.ThreadDependence = findThreadDependence(
        F, Contract.ChecksCallees ? &Result.UnseenCallees : nullptr);
  noteOperations(F, Result);

  FunctionAnalyses Known(F);
  const PointsTo Pointers(F, Table);
  SymbolicEvaluator Symbols(*Result.Terms, Table, Pointers, Known.Dominators,
                            Known.Loops, Known.Evolution, Traits.IndexIsSigned);
  std::vector<Site> Sites;
  ReversePostOrderTraversal<const Function *> Order(&F);
  if (containsIrreducibleCFG<const BasicBlock *>(Order, Known.Loops))
    AboutData.refuse(nullptr, "it jumps into the middle of a loop",
                     "enter the loop at its top");
  else
    Sites = collectSites(F, Symbols, *Result.Terms, AboutData);

  findReducers(F, Table, Pointers, Result, AboutCode);
  erase_if(Sites, [&](const Site &S) {
    return Table.Inputs[S.Array].Leads == Input::Target::Total;
  });
  const auto Relations = findRelations(F, Table, Pointers, Known.Evolution);
  classifyRegions(Table, Sites, Relations);
  const std::size_t ExcludedBefore = Excluded.size();
  Excluded.merge(findFalseInputs(Table, Sites));
  if (Excluded.size() != ExcludedBefore)
    return std::nullopt;

  measure(Sites, Known, Result);
  Result.LaneObstacle = findLaneObstacle(F, Known);
  Result.Repeats = findRepeatability(F, Traits, Known.Loops, Known.Evolution);
  const bool IsOpaque = hasOpaqueCall(F);
  Result.HasUnseenCalls = IsOpaque;
  Result.UsesFloats |= IsOpaque;
  Result.MayLaunch |= IsOpaque;
  checkHeldReducers(F, Table.Inputs, Pointers, Traits, Result, AboutCode);
  const std::vector<Site> Shared =
      sharedSites(Sites, Table, Traits, Result, AboutCode);
  // A call or an atomic could be synchronising the iterations.
  if (!Result.Race && !IsOpaque && !Result.HasAtomics &&
      !Contract.HasOneIteration)
    Result.Race = findRace(Shared);
  Result.CanCopyBody = !mayChangeOrExposeItself(F);
  Result.IsCostlyToCopy = Result.Repeats.CopiesDeeply;
  checkReducerHolders(F, Table, Pointers, AboutCode);
  if (Contract.isOnlyDescribed())
    forgetOwnTotals(Sites);
  checkRegions(Table, Sites, AboutData);
  relatePointers(Relations, Table.Inputs, Result);

  for (Site &S : Sites)
    S.IsInNestedKernel =
        !IsIndependent && nestingOf(*S.At) == Nesting::DeviceLoop;
  if (AboutCode.empty() && AboutData.empty() && !Traits.IsUnified)
    addInspector({F, Known.Dominators, Known.Loops, Known.Evolution, Table,
                  Pointers, Sites, Relations, IsIndependent && !Result.Race},
                 Table, Result, AboutData);
  // After another refusal, an escape most likely has the same cause.
  if (AboutCode.empty() && AboutData.empty())
    checkEscapes(F, Table, Pointers, AboutData);

  Result.IsComplete = AboutCode.empty() && AboutData.empty() && !IsOpaque;
  checkGuarantees(Traits, Shared,
                  AboutData.empty() && Result.UnseenCallees.empty(), Result);

  classifyAtomics(Sites, Table.Inputs);
  Result.HasOnlyBlindSums = hasOnlyBlindSums(F, Sites);
  for (Input &In : Table.Inputs)
    In.ImageAlignment = std::max(In.ObjectAlignment, Result.Alignment);
  keepMappedSites(Table, *Result.Terms, Sites);
  Result.Accesses = summarise(std::move(Sites), Symbols, *Result.Terms,
                              Known.Dominators, Known.Loops);
  Result.Inputs = std::move(Table.Inputs);
  Result.Constants = std::move(Table.Constants);
  Result.IsUnified = Traits.IsUnified;
  Result.Refusals = AboutCode.take();
  // What was refused may be a store to a thread's own memory.
  if (!Traits.IsUnified || !Result.hasOnlyBareReducers() ||
      !Traits.PrivatePointers.empty())
    append_range(Result.Refusals, AboutData.take());
  return Result;
}

} // namespace

Footprint analyse(Function &Iteration, const LoopTraits &Traits) {
  std::set<InputPath> Excluded;
  while (true) {
    ValueToValueMapTy Copies;
    Function *Scratch = CloneFunction(&Iteration, Copies);
    std::optional<Footprint> Result = tryAnalyse(*Scratch, Traits, Excluded);
    Scratch->eraseFromParent();
    if (Result)
      return std::move(*Result);
  }
}

} // namespace apollo
