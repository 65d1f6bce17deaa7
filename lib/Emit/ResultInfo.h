// The tables from which APOLLO_CHECK=results learns a kernel's arrays and
// reducers. They are constants, and so need next to no compile time.
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/Support/raw_ostream.h"

namespace apollo {

/// Defines `result_info`. False if the loop's policy has one way to run it.
bool emitResultInfo(const KernelPlan &Plan, llvm::raw_ostream &Out);

} // namespace apollo
