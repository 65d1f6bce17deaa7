#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// Turns the arithmetic of `-ftrapping-math` and `-frounding-math` into plain
/// operations, which it is in the default floating-point environment.
void unconstrain(llvm::Function &F);

} // namespace apollo
