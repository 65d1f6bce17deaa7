// Simplifies one iteration until its accesses can be read off: locals are in
// registers, loads along capture chains are inputs, and what a loop does not
// change is computed before it. Inputs.h describes the result.
#pragma once

#include "IR/RefusalCollector.h"
#include "Support/Devices.h"

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

class InputTable;

/// Afterwards `F` is good for analysis only.
void normalise(llvm::Function &F, InputTable &Table, Devices Target,
               RefusalCollector &Out);

} // namespace apollo
