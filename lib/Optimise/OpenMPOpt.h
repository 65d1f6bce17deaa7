#pragma once

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace apollo {

/// Keeps that pass from device code with kernels, which it can miscompile. On
/// the host, keeps it from those of Apollo's functions in which it has nothing
/// to do: for each it visits all that its callers' first blocks call, which is
/// quadratic in a run of kernels.
void restrictOpenMPOpt(llvm::PassInstrumentationCallbacks &Hooks);

} // namespace apollo
