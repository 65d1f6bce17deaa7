// Checks that a kernel's code can be compiled, linked and run on the device.
#pragma once

#include "Analyse/Refuser.h"
#include "Support/Devices.h"

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

/// For code that is inlined but not simplified: at -O0 the device links even
/// what an optimiser would remove.
void checkDeviceCode(const llvm::Function &F, Devices Target, Refuser &Out);

/// For simplified code, in which constant function pointers are resolved.
void checkCalls(const llvm::Function &F, Refuser &Out);

/// Whether some call or atomic could be synchronising the iterations.
bool maySynchronise(const llvm::Function &F);

} // namespace apollo
