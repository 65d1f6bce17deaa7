// Lets each vector lane keep a floating-point total of its own.
#pragma once

#include "llvm/IR/PassManager.h"

namespace apollo {

/// A sum is marked as free to reorder. An extreme is rewritten, because the
/// vectoriser takes only those that meet no NaN:
///
///     least = initial;                  lanes = inf;
///     for (...)                         for (...)
///       least = x < least ? x : least;    lanes = min(lanes, x < inf ? x :
///       inf);
///                                       least = lanes < initial ? lanes :
///                                       initial;
///
/// Only the order changes, and with it which of two equal zeros wins. Nothing
/// is done if the row uses the total in any other way, as for its location.
void reorderTotalsInRows(llvm::Function &F,
                         llvm::FunctionAnalysisManager &Known);

} // namespace apollo
