#include "Analyse/Nesting.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

namespace apollo {

Nesting nestingOf(const Instruction &I) {
  Nesting Found = Nesting::None;
  for (const DILocation *Frame = I.getDebugLoc().get(); Frame != nullptr;
       Frame = Frame->getInlinedAt()) {
    // These are members of detail::Probed.
    const StringRef Name = Frame->getScope()->getSubprogram()->getName();
    if (Name == "nested_device_loop")
      return Nesting::DeviceLoop;
    if (Name == "nested_host_loop")
      Found = Nesting::HostLoop;
  }
  return Found;
}

} // namespace apollo
