// All that a function does with one object, found by following its address.
#pragma once

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace apollo {

struct MemoryUse {
  llvm::Instruction *At;
  llvm::Value *Pointer;
  llvm::Value *Size; ///< In bytes.
};

struct MemoryUses {
  llvm::SmallVector<MemoryUse> Reads;
  llvm::SmallVector<MemoryUse> Writes;
  /// A use of the address that cannot be followed. The rest are then not all.
  llvm::Instruction *Escape = nullptr;

  bool mayWrite() const { return Escape != nullptr || !Writes.empty(); }
};

MemoryUses usesOf(llvm::Value &Object);

} // namespace apollo
