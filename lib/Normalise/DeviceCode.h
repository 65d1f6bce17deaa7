// Checks that a kernel's code can be compiled, linked and run on the device.
#pragma once

#include "IR/RefusalCollector.h"
#include "Support/Devices.h"

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

class InputTable;

/// For code that is inlined but not simplified: at -O0 the device links even
/// what an optimiser would remove. Makes an input of each global that it uses.
void checkDeviceCode(llvm::Function &F, InputTable &Table, Devices Target,
                     RefusalCollector &Out);

/// For simplified code, in which constant function pointers are resolved.
void checkCalls(const llvm::Function &F, RefusalCollector &Out);

/// Whether it calls code that nobody has looked into.
bool hasOpaqueCall(const llvm::Function &F);

} // namespace apollo
