// Proves that an iteration does nothing with a reduction's variable but combine
// it with terms. Only then does it not matter which iterations share a copy.
//
//   sum += x[i];                          // Passes.
//   sum += x[i]; y[i] = sum;              // Shows a thread's running total.
//   if (x[i] > most) most = x[at = i];    // So does `at`.
//   count = 1;                            // Under `+`, counts the threads.
#pragma once

#include "Analyse/MemoryUses.h"

#include <cstdint>

namespace llvm {
class LoadInst;
class StoreInst;
class Type;
} // namespace llvm

namespace apollo {

enum class Combiner : std::uint8_t {
  Plus,
  Times,
  BitAnd,
  BitOr,
  BitXor,
  And,
  Or,
  Minimum,
  Maximum,
};

struct Accumulator {
  Combiner Combines;
  llvm::Type *Number;
  bool IsSigned;
};

/// The instruction that does more, or null. In optimised IR, `Before` loads the
/// variable's value from before the iteration, if that is used, and `After`
/// stores its value at the end.
const llvm::Instruction *findMisuse(const Accumulator &Total,
                                    llvm::LoadInst *Before,
                                    llvm::StoreInst &After);

/// The same for each element of an array.
const llvm::Instruction *findMisuse(const Accumulator &Total,
                                    const MemoryUses &Elements);

} // namespace apollo
