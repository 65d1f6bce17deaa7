#pragma once

#include "Analyse/Copies.h"
#include "Analyse/Footprint.h"
#include "Support/Devices.h"
#include "Support/HeldReducer.h"

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

struct LoopTraits {
  bool IndexIsSigned;
  /// Its policy promises that iterations do not depend on each other.
  bool IsIndependent;
  /// It also promises that one thread runs certain iterations in order.
  bool PromisesOrder;
  bool HasOneIteration;
  Devices Target;
  /// The file requires unified shared memory.
  bool IsUnified;

  /// Each thread runs a copy of the body, with these parts of its own.
  bool IsCopied;
  std::vector<ClosureBytes> OwnPointers;
  std::vector<HeldReducer> Reducers;
};

/// Finds what `Iteration(Body &, Index)` touches. Its calls are already
/// inlined; it is left as it is.
Footprint analyse(llvm::Function &Iteration, const LoopTraits &Traits);

} // namespace apollo
