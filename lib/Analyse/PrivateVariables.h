// Decides whether an iteration could see what an earlier one left in a variable
// that is each thread's own. If so, its result depends on the schedule.
//
//   t = 2 * x[i]; y[i] = t;                    // Passes.
//   if (i % 8 == 0) t = f(i); y[i] = t;        // Needs the iteration before.
//   y[i] = seed = next(seed);                  // So does this.
#pragma once

#include "Analyse/Accumulation.h"
#include "Support/Refusal.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Alignment.h"

#include <optional>

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

struct PrivateVariable {
  enum class Shape : std::uint8_t {
    Unchecked, ///< It is left to the analysis of the whole body.
    Plain,     ///< Its bytes are all there is to it.
    Vector,    ///< A std::vector. `Size` is that of an element.
    Total,
    ArrayOfTotals,
    PointerToTotals,
  };

  std::string Name;
  Shape Is = Shape::Unchecked;
  std::uint64_t Size = 0;
  llvm::Align Alignment;
  /// The last iteration's value is copied out.
  bool IsReadAfterwards = false;
  Accumulator Totals{};
};

struct PrivateUse {
  bool IsChanged = false;
  /// The iteration may read the value that it had before.
  bool IsRead = false;
  std::optional<Refusal> Dependence;
};

/// The last parameters of `Body` are references to the variables. It is left as
/// it is. What a member of a reducer does to its own object does not count.
std::vector<PrivateUse> findPrivateUses(
    llvm::Function &Body, llvm::ArrayRef<PrivateVariable> All,
    llvm::function_ref<bool(const llvm::Function &)> IsOfReducer = nullptr);

} // namespace apollo
