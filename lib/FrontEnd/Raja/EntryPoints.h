// The functions of RAJA's that run a loop for the user.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>

namespace apollo {

inline constexpr std::array<llvm::StringLiteral, 17> RajaEntryPoints{
    "forall",
    "forall_Icount",
    "dynamic_forall",
    "kernel",
    "kernel_param",
    "kernel_resource",
    "kernel_param_resource",
    "launch",
    "inclusive_scan",
    "exclusive_scan",
    "inclusive_scan_inplace",
    "exclusive_scan_inplace",
    "sort",
    "stable_sort",
    "sort_pairs",
    "stable_sort_pairs",
    "WorkGroup"}; // A class, whose member `run` does.

} // namespace apollo
