// What Apollo adds to Clang's optimiser. The steps for the simd variants gain
// speed only: without them those are right all the same.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace apollo {

/// Calling it twice does no harm.
void extendOptimiser(llvm::PassBuilder &Builder);

} // namespace apollo
