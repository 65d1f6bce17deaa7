#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <map>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace apollo {

/// Instructions by mnemonic group.
using GroupCounts = std::map<llvm::StringRef, unsigned>;

/// Counts the instructions of each function in an object file.
llvm::Expected<llvm::StringMap<GroupCounts>>
countInstructions(llvm::MemoryBufferRef Object,
                  const llvm::TargetMachine &Machine);

} // namespace apollo
