// The accesses of normalised IR, instruction by instruction.
#pragma once

#include "Footprint/Footprint.h"
#include "IR/RefusalCollector.h"

#include <vector>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace apollo {

class SymbolicEvaluator;

struct Site : Access {
  llvm::Instruction *At = nullptr;
  llvm::Value *Pointer = nullptr;
  llvm::Value *Length = nullptr; ///< Of a copy.
  /// The whole of a copy, of which the kernel needs only what other sites show.
  bool IsWholeCopy = false;
  /// The instruction may go through other pointers instead.
  bool HasAlternatives = false;
  /// It is in a nested loop that gets its own data, wherever that runs.
  bool IsInNestedKernel = false;
};

/// Refuses the accesses whose pointers cannot be traced to an input.
std::vector<Site> collectSites(llvm::Function &F, SymbolicEvaluator &Symbols,
                               TermPool &Terms, RefusalCollector &Out);

/// How many bytes `Later` starts after `Earlier`, if that is a constant.
std::optional<std::int64_t> distance(const Access &Earlier,
                                     const Access &Later);

/// Whether in any one iteration `Outer`'s bytes include `Inner`'s.
bool covers(const Access &Outer, const Access &Inner);

} // namespace apollo
