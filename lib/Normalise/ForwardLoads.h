// Reads the members of a local object from where they were copied from:
//
//   memcpy(%local, %view, 32)          %p = load %view
//   %p = load %local              =>   memcpy(%local, %view, 32)
//   load (%local + 8 + 8 * %d)         load (%local + 8 + 8 * %d)
//
// One subscript that is not a constant keeps SROA from splitting the object, as
// when a nested lambda captures a view that loops over its strides.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// Returns whether it replaced any load.
bool forwardLocalMembers(llvm::Function &F);

} // namespace apollo
