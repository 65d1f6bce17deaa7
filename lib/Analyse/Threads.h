// Finds a body that is right only on the threads that its policy names. Another
// variant gives an iteration to another thread, and may open no parallel
// region.
//
//   out[next[omp_get_thread_num()]++] = i;   // Counted by an earlier loop.
//   x[i] = generator();                      // A thread_local.
//   #pragma omp parallel for                 // One thread, as it is nested.
//
// This passes:
//   owner[i] = omp_get_thread_num();
#pragma once

#include "Support/Refusal.h"

#include <optional>

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// For a function whose first argument is a thread's copy of the body, with its
/// calls inlined and its locals in registers.
std::optional<Refusal> findThreadDependence(const llvm::Function &F);

} // namespace apollo
