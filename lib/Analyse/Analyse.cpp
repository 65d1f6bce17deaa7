#include "Analyse/Analyse.h"

#include "Analyse/DeviceCode.h"
#include "Analyse/Directions.h"
#include "Analyse/Escapes.h"
#include "Analyse/Normalise.h"
#include "Analyse/Races.h"
#include "Analyse/Regions.h"
#include "Analyse/Symboliser.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace apollo {
namespace {

struct FunctionAnalyses {
  explicit FunctionAnalyses(Function &F)
      : Library(Triple(F.getParent()->getTargetTriple())), LibraryInfo(Library),
        Assumptions(F), Dominators(F), Loops(Dominators),
        Evolution(F, LibraryInfo, Assumptions, Dominators, Loops) {}

  TargetLibraryInfoImpl Library;
  TargetLibraryInfo LibraryInfo;
  AssumptionCache Assumptions;
  DominatorTree Dominators;
  LoopInfo Loops;
  ScalarEvolution Evolution;
};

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
    if (S.IsShadow || S.Array == Input::Closure ||
        !Instructions.emplace(S.Kind, S.At).second ||
        (S.isBounded() &&
         !Places.emplace(S.Kind, S.Array, S.Offset, S.Size).second))
      continue;
    (S.Kind == Use::Read ? Result.BytesRead : Result.BytesWritten) +=
        S.Size->constant().value_or(0) * timesPerIteration(S, Known);
  }
}

/// Nothing if it added to `Excluded`, and must be run again.
std::optional<Footprint> attempt(Function &F, bool IndexIsSigned,
                                 Devices Target,
                                 std::set<InputPath> &Excluded) {
  Footprint Result;
  Result.Terms = std::make_unique<TermPool>();
  InputTable Table(F, Excluded);
  Refuser Out;
  normalise(F, Table, Target, Out);

  FunctionAnalyses Known(F);
  Symboliser Symbols(*Result.Terms, Table, Known.Dominators, Known.Loops,
                     Known.Evolution, IndexIsSigned);
  std::vector<Site> Sites;
  ReversePostOrderTraversal<const Function *> Order(&F);
  if (containsIrreducibleCFG<const BasicBlock *>(Order, Known.Loops))
    Out.refuse(nullptr, "it jumps into the middle of a loop",
               "enter the loop at its top");
  else
    Sites = collectSites(F, Symbols, *Result.Terms, Out);

  classifyRegions(Table, Sites);
  const std::size_t ExcludedBefore = Excluded.size();
  Excluded.merge(findFalseInputs(Table, Sites));
  if (Excluded.size() != ExcludedBefore)
    return std::nullopt;

  measure(Sites, Known, Result);
  if (!maySynchronise(F))
    Result.Race = findRace(Sites);
  Result.CanCopyBody = !mayChangeOrExposeItself(F);
  keepMappedSites(Table, *Result.Terms, Sites, Out);
  // After another refusal, an escape is most likely an echo of it.
  if (Out.empty())
    checkEscapes(F, Table, Out);

  Result.Accesses = summarise(std::move(Sites), Symbols, *Result.Terms,
                              Known.Dominators, Known.Loops);
  Result.Inputs = std::move(Table.Inputs);
  Result.Refusals = Out.take();
  return Result;
}

} // namespace

Footprint analyse(Function &Iteration, bool IndexIsSigned, Devices Target) {
  std::set<InputPath> Excluded;
  while (true) {
    ValueToValueMapTy Copies;
    Function *Scratch = CloneFunction(&Iteration, Copies);
    const auto Erase = make_scope_exit([&] { Scratch->eraseFromParent(); });
    if (auto Result = attempt(*Scratch, IndexIsSigned, Target, Excluded))
      return std::move(*Result);
  }
}

} // namespace apollo
