// Where each thread gets a copy of the body, what a copy owns is scratch space
// that no other thread sees. Vector lanes and a device's threads would share
// it.
//
//   struct Smooth { std::vector<double> window; ... };  // Each copy owns one.
//   [=](int i) { view(i) = 0; }                         // All share the array.
#pragma once

#include "Footprint/Footprint.h"

#include <cstdint>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// The bytes `[Begin, End)` of a closure.
struct ClosureBytes {
  std::int64_t Begin;
  std::int64_t End;

  /// The copy differs in a way that could not be narrowed to a pointer.
  bool isAll() const { return End == INT64_MAX; }
};

/// Where `Copy(void *To, const Body &From)` may put a pointer that `From` does
/// not have. It changes the function.
std::vector<ClosureBytes> findPrivatePointers(llvm::Function &Copy);

/// Whether the input is the closure, or lies behind one of those pointers.
bool isInThreadsCopy(unsigned Array, const std::vector<Input> &Inputs,
                     const std::vector<ClosureBytes> &PrivatePointers);

} // namespace apollo
