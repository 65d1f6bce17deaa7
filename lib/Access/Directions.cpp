#include "Access/Directions.h"

#include "Access/SymbolicEvaluator.h"
#include "Footprint/Density.h"
#include "Normalise/Paths.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace apollo {
namespace {

/// The site's offset holds for this very execution of its instruction.
bool isDefinite(const Site &S, const SymbolicEvaluator &Symbols) {
  return S.At != nullptr && !S.HasAlternatives && !S.Offset->has(Op::Maybe) &&
         Symbols.isInScope({S.Offset, S.Size}, S.At->getParent());
}

void dropReadsOfOwnWrites(std::vector<Site> &Sites,
                          const SymbolicEvaluator &Symbols,
                          const DominatorTree &Dominators) {
  std::vector<Site> Writes;
  copy_if(Sites, std::back_inserter(Writes), [&](const Site &S) {
    return S.Kind == Use::Write && !S.IsWholeCopy && isDefinite(S, Symbols);
  });
  erase_if(Sites, [&](const Site &Read) {
    return Read.Kind == Use::Read && isDefinite(Read, Symbols) &&
           any_of(Writes, [&](const Site &Write) {
             return Write.Array == Read.Array &&
                    Dominators.dominates(Write.At, Read.At) &&
                    covers(Write, Read);
           });
  });
}

/// Where all arms of a branch store to one place, the branch does not matter.
void joinArms(std::vector<Site> &Sites, SymbolicEvaluator &Symbols,
              const DominatorTree &Dominators, const LoopInfo &Loops) {
  using Key = std::tuple<unsigned, Term, Term, const Loop *>;
  std::map<Key, SmallVector<Site *>> Groups;
  for (Site &S : Sites)
    if (S.Kind == Use::Write && S.isBounded() && isDefinite(S, Symbols))
      Groups[{S.Array, S.Offset, S.Size, Loops.getLoopFor(S.At->getParent())}]
          .push_back(&S);

  // In the order of the sites, so that new terms are numbered reproducibly.
  for (const Site &First : Sites) {
    if (First.At == nullptr)
      continue;
    const Loop *Within = Loops.getLoopFor(First.At->getParent());
    const auto Group =
        Groups.find({First.Array, First.Offset, First.Size, Within});
    if (Group == Groups.end() || Group->second.front() != &First)
      continue;
    SmallVector<const BasicBlock *> Blocks;
    const BasicBlock *Fork = First.At->getParent();
    for (const Site *Arm : Group->second) {
      Blocks.push_back(Arm->At->getParent());
      Fork = Dominators.findNearestCommonDominator(Fork, Blocks.back());
    }
    if (Blocks.size() > 1 && Loops.getLoopFor(Fork) == Within &&
        isUnavoidable(Fork, Blocks, Within) &&
        Symbols.isInScope(Symbols.guard(Fork), Fork))
      for (Site *Arm : Group->second)
        Arm->Conditions = Symbols.guard(Fork);
  }
}

bool implies(const Guard &Stronger, const Guard &Weaker) {
  return all_of(Weaker, [&](Term T) { return is_contained(Stronger, T); });
}

/// Makes `Into` stand for both, if one access can.
bool absorb(Access &Into, const Access &Other, TermPool &Terms) {
  if (Into.Kind != Other.Kind || Into.Array != Other.Array)
    return false;
  if (!Into.isBounded() && !Other.isBounded())
    return true;
  if (implies(Other.Conditions, Into.Conditions) && covers(Into, Other))
    return true;
  if (Into.Conditions != Other.Conditions)
    return false;

  const auto Start = distance(Into, Other);
  const auto Size = Into.Size->constant();
  const auto OtherSize = Other.Size->constant();
  if (!Start || !Size || !OtherSize || *Start < 0 || *Start > *Size)
    return false;
  Into.Size = Terms.constant(std::max(*Size, *Start + *OtherSize));
  return true;
}

void insert(std::vector<Access> &Accesses, Access New, TermPool &Terms) {
  for (auto Old = Accesses.begin(); Old != Accesses.end(); ++Old) {
    if (absorb(*Old, New, Terms))
      New = *Old;
    else if (!absorb(New, *Old, Terms))
      continue;
    // It has grown, and may now reach a third.
    Accesses.erase(Old);
    return insert(Accesses, std::move(New), Terms);
  }
  Accesses.push_back(std::move(New));
}

} // namespace

std::vector<Access> summarise(std::vector<Site> Sites,
                              SymbolicEvaluator &Symbols, TermPool &Terms,
                              const DominatorTree &Dominators,
                              const LoopInfo &Loops) {
  dropReadsOfOwnWrites(Sites, Symbols, Dominators);
  joinArms(Sites, Symbols, Dominators, Loops);

  std::vector<Access> Accesses;
  for (const Access &S : Sites)
    if (none_of(S.Conditions, [](Term T) { return T->constant() == 0; }))
      insert(Accesses, S, Terms);
  for (Access &A : Accesses)
    if (A.Kind == Use::Write && isDense(A))
      A.Kind = Use::Fill;
  return Accesses;
}

} // namespace apollo
