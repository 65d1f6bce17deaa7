// Emits a kernel's inspector. include/apollo/detail/inspector.hpp has an
// example.
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/Support/raw_ostream.h"

namespace apollo {

void emitInspector(const Inspector &Slice, const KernelPlan &Plan,
                   llvm::raw_ostream &Out);

} // namespace apollo
