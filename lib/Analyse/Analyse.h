#pragma once

#include "Analyse/BodyCopies.h"
#include "Footprint/Footprint.h"
#include "Support/Devices.h"
#include "Support/LoopContract.h"

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

struct LoopTraits {
  LoopContract Contract;
  bool IndexIsSigned;
  Devices Target;
  /// The file requires unified shared memory.
  bool IsUnified;
  /// The parts that are a thread's own, if each runs a copy of the body.
  std::vector<ClosureBytes> PrivatePointers;
};

/// Finds what `Iteration(Body &, Index)` touches. Its calls are already
/// inlined; it is left as it is.
Footprint analyse(llvm::Function &Iteration, const LoopTraits &Traits);

} // namespace apollo
