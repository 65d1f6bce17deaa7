// Finds what a user would have to change for a loop to be vectorised. Only the
// profile's hints use it: LLVM's vectoriser decides for itself.
#pragma once

#include "Analyse/FunctionAnalyses.h"
#include "Support/Refusal.h"

#include <optional>

namespace apollo {

/// `Iteration` is normalised. Nothing if it has no plain obstacle.
std::optional<Refusal> findLaneObstacle(const llvm::Function &Iteration,
                                        FunctionAnalyses &Known);

} // namespace apollo
