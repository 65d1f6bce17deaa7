// Emits a kernel's offload variant. It takes the closure as bytes, and sets the
// pointers in it to their device values:
//
//   [=](int i) { y[i] = alpha * x[i]; }
//
//   #pragma omp target teams distribute parallel for
//       map(from: y[...]) map(to: x[...]) firstprivate(alpha)
//   for (Index i = begin; i < end; ++i)
//     iterate_on_device<Body>(
//         Image<...>().with(0, y).with(8, alpha).with(16, x).address(), i,
//         ...);
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/Support/raw_ostream.h"

namespace apollo {

void emitTargetRegion(const KernelPlan &Plan, llvm::StringRef Function,
                      Devices Target, llvm::raw_ostream &Out);

/// Emits the region that runs the kernel's inspector on the device.
void emitCheckRegion(const KernelPlan &Plan, llvm::StringRef Function,
                     Devices Target, llvm::raw_ostream &Out);

} // namespace apollo
