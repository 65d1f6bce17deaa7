// Finds how far the device's copies of a kernel's data must be aligned.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// The most that any instruction expects of an address. Ask before normalising,
/// which splits copies and drops assumptions that the device's code keeps.
std::uint64_t greatestAlignment(const llvm::Function &F);

} // namespace apollo
