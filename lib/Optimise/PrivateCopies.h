// Makes the `private` variant of detail/private_copies.hpp. In it
//
//   atomicrmw fadd ptr %p, double %x monotonic
//
// becomes
//
//   if (p - range.low < range.size) *(p + range.shift) += x;
//   else apollo_add_privately(copies, update, p, float64, x);
//
// An iteration must still see its own updates. So a later load or store first
// merges the copy of its address, and any call or other atomic merges all. What
// other iterations add, it cannot count on seeing.
#pragma once

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace apollo {

/// An atomic sum that orders nothing, and whose result is not used.
bool isBlindSum(const llvm::Instruction &I);

/// Marks what `usePrivateCopies` is to change, while the iteration still has
/// bounds. Marks nothing if a sum might go to one of its locals.
void markBlindSums(llvm::Function &Iteration);

/// Once the iteration has been inlined. Other variants only lose the marks.
void usePrivateCopies(llvm::Function &Variant);

} // namespace apollo
