// What Apollo adds to Clang's optimiser, for the loops of the simd variants
// alone. It gains speed only: without it they are right all the same.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace apollo {

/// Adding them twice does no harm.
void addLoopPasses(llvm::PassBuilder &Builder);

} // namespace apollo
