#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace apollo {

/// Inlines every call that can be, without simplifying: what the device must
/// link at -O0 stays visible. Returns whether it inlined any.
bool inlineEverything(
    llvm::Function &F,
    llvm::function_ref<bool(const llvm::Function &)> IsKept = nullptr);

/// Leaves only the paths on which nothing throws.
void removeUnwinding(llvm::Function &F);

/// Whether the name of its callee starts with one of these.
bool callsAnyOf(const llvm::CallBase &Call,
                llvm::ArrayRef<llvm::StringRef> Starts);

/// Its result becomes a value of which nothing is known.
void eraseCall(llvm::CallBase &Call);

/// Has each call of such a member function still use its other arguments, but
/// no object.
void detachFromObjects(
    llvm::Function &F,
    llvm::function_ref<bool(const llvm::Function &)> IsMember);

/// Removes the calls with a CallbacksMark. Returns whether there were any.
bool removeCallbacks(llvm::Function &F);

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
