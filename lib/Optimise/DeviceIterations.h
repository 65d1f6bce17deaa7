// Makes one function of all that a device runs for one iteration of a kernel.
// That avoids two faults of LLVM's, and leaves the functions themselves as they
// are for the application's own target regions.
//
// - Clang allocates each local whose address is taken with __kmpc_alloc_shared,
//   in case other threads are started and share it. Unless the optimiser undoes
//   that, as it cannot at -O0, nearly all come from the GPU's 8 MB heap. An
//   iteration starts no threads, so its locals go on the stack.
//
// - In device code, LLVM's OpenMPOpt overlooks a callee's store if the only way
//   there leads past the load. It takes `a` for its first value throughout:
//
//     for (double *a = first, *b = second; ...; std::swap(a, b))
//       smooth(b, a);
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace apollo {

/// It must run before OpenMPOpt. Returns whether the module has any iteration.
bool flattenDeviceIterations(llvm::Module &M);

} // namespace apollo
