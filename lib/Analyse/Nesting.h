// Recognises code that belongs to a forall inside the kernel.
#pragma once

#include <cstdint>

namespace llvm {
class Instruction;
} // namespace llvm

namespace apollo {

enum class Nesting : std::uint8_t {
  None,
  HostLoop,
  DeviceLoop, ///< In at least one loop whose policy may offload it.
};

Nesting nestingOf(const llvm::Instruction &I);

} // namespace apollo
