// Finds the part of an iteration that decides the addresses without a closed
// form: what they are computed from, and the branches that lead to them.
#pragma once

#include "Access/Escapes.h"
#include "Access/Sites.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <optional>
#include <set>

namespace llvm {
class DominatorTree;
class LoopInfo;
} // namespace llvm

namespace apollo {

struct Slice {
  /// What is computed. A branch that is not among them does not matter.
  llvm::SmallPtrSet<const llvm::Instruction *, 32> Instructions;
  /// Where to go instead of a block. Null ends the iteration.
  llvm::DenseMap<const llvm::BasicBlock *, const llvm::BasicBlock *> Leads;

  /// What is reported to the probe.
  llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<const Site *, 2>>
      Touches;
  llvm::DenseMap<const llvm::Instruction *, const Relation *> Relations;

  std::set<unsigned> LoadedArrays;
  std::set<unsigned> StoredEarly;
  bool RemembersStores = false;

  /// Why the host cannot run the slice ahead of the kernel.
  std::optional<Refusal> Obstacle;
};

struct SliceRequest {
  llvm::Function &F;
  const llvm::DominatorTree &Dominators;
  const llvm::LoopInfo &Loops;
  llvm::ScalarEvolution &Evolution;
  const InputTable &Table;
  const PointsTo &Pointers;
  const std::vector<Site> &Sites;
  const std::vector<Relation> &Relations;
  /// If not, one iteration may read what another stored.
  bool IsIndependent;
};

/// Nothing if every address has a closed form.
std::optional<Slice> sliceAddresses(const SliceRequest &Request);

} // namespace apollo
