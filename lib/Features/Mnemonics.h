// Sorts machine instructions into the groups that are a kernel's features.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>

namespace apollo {

inline constexpr std::array<const char *, 31> MnemonicGroups{
    "add",    "and", "call", "cmp",     "comisd",   "divsd",    "inc",
    "jb",     "lea", "loop", "maxsd",   "minsd",    "mov",      "mulpd",
    "nop",    "pop", "push", "pxor",    "ret",      "sar",      "shl/sal",
    "sqrtsd", "sub", "test", "ucomisd", "unpckhpd", "unpcklpd", "xor",
    "xorps",  "fma", "other"};

/// `Mnemonic` is in Intel syntax, which has no size suffixes.
llvm::StringRef groupOfX86(llvm::StringRef Mnemonic);

/// What LLVM says of an instruction on any architecture.
struct InstructionTraits {
  bool IsCall = false;
  bool IsReturn = false;
  bool IsCompare = false;
  bool IsConditionalBranch = false;
  bool MovesData = false;
};

llvm::StringRef groupOfOther(llvm::StringRef Mnemonic,
                             InstructionTraits Traits);

} // namespace apollo
