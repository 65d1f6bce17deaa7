// Emits the function that tells the runtime what a kernel touches:
//
//   [=](int i) { if (i > 0) out[i] = in[i - 1]; }
//
//   static void describe(Footprint &data) {
//     const Term i = data.index();
//     const Term closure = data.closure();
//     const Term out = data.pointer(closure, 0);
//     const Term in = data.pointer(closure, 8);
//     data.access(Use::read, in, 8 * (i - 1), 8, i > 0);
//     data.access(Use::write, out, 8 * i, 8, i > 0);
//   }
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/Support/raw_ostream.h"

namespace apollo {

/// `Check` names the region that runs the inspector on the device, if any.
void emitDescribe(const KernelPlan &Plan, llvm::StringRef Check,
                  llvm::raw_ostream &Out);

} // namespace apollo
