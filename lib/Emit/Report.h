// Describes plans to people and to tools.
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/Support/raw_ostream.h"

namespace apollo {

/// Such as `forall<auto_exec>`.
std::string callOf(const KernelPlan &Plan);
/// With the loop's name, if it has one.
std::string functionAndNameOf(const KernelPlan &Plan);

/// Such as "forall<auto_exec> in main: seq, simd, omp".
std::string headlineOf(const KernelPlan &Plan);
/// What must hold at run time for it to be tuned, if that is in doubt.
std::string conditionOf(const KernelPlan &Plan);
/// A line for each map, and one for the features.
std::vector<std::string> detailsOf(const KernelPlan &Plan);

void printKernels(const std::vector<KernelPlan> &Kernels,
                  llvm::raw_ostream &Out);
void printKernelsAsJson(const std::vector<KernelPlan> &Kernels,
                        llvm::raw_ostream &Out);

} // namespace apollo
