// Keeps two of LLVM's habits from breaking Apollo's kernels on a device.
//
// Clang allocates each local whose address is taken with __kmpc_alloc_shared,
// in case other threads are started and share it. Unless the optimiser undoes
// that, as it cannot at -O0, nearly all come from the GPU's 8 MB heap.
//
// In device code, OpenMPOpt replaces loads by what it takes to be stored there,
// and can be wrong. It keeps the first `a` in both of these:
//
//   for (double *a = first, *b = second; ...; std::swap(a, b))
//     smooth(b, a);
//
//   std::max({a, b, c})
//
// So it is skipped while such a file is compiled. A GPU's link runs it again,
// as it must to make the device runtime lean, and the steps below leave it
// nothing of a kernel's to get wrong.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace apollo {

bool isDeviceCodeWithKernels(const llvm::Module &M);

/// Makes one function of all that an iteration runs, so that no callee stores
/// to its locals. These go on the stack, as an iteration starts no threads. The
/// callees stay as they are, for the application's own target regions.
void flattenDeviceIterations(llvm::Module &M);

/// After optimising. The locals and constants that are still reached through a
/// computed address get a use that OpenMPOpt cannot follow, and that costs no
/// instruction.
void hideIndexedObjects(llvm::Module &M);

} // namespace apollo
