// Undoes the integers into which the ABI packs a small struct that is passed or
// returned by value:
//
//   %at = or (zext %x), (shl (zext %y), 32)
//   trunc (lshr %at, 32)                      =>   %y
//
// An input, a phi or a select that is taken apart like this is first halved.
// Unlike instcombine, this only picks bits and sets no flag such as `nsw`,
// which closed forms would trust.
#pragma once

namespace llvm {
class Function;
class LoadInst;
} // namespace llvm

namespace apollo {

class InputTable;

/// Returns whether it changed anything. Leaves dead code behind.
bool unpackStructs(llvm::Function &F, InputTable &Table);

/// Whether it loads an integer of a size that no input has, such as the six
/// bytes of three shorts.
bool hasOddSize(const llvm::LoadInst &Load);
/// Replaces such a load, if each of its parts is an input.
bool splitIntoInputs(llvm::LoadInst &Load, InputTable &Table, bool Always);

} // namespace apollo
