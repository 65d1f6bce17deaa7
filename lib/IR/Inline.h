#pragma once

#include <cstdint>

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace apollo {

/// Inlines every call that can be, without simplifying: what the device must
/// link at -O0 stays visible. Returns whether it inlined any.
bool inlineEverything(llvm::Function &F,
                      bool (*IsKept)(const llvm::Function &Callee) = nullptr);

enum class NotInlined : std::uint8_t {
  Indirect,
  NoBody,
  HasVariant,
  Recursive,
  OtherInstructionSet,
  TooLarge,
  Unsuitable,
};

/// For a call that inlineEverything left.
NotInlined whyNotInlined(const llvm::CallBase &Call);

llvm::Function *calleeOf(const llvm::CallBase &Call);

} // namespace apollo
