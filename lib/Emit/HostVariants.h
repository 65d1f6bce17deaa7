// Names the loop of each host variant:
//
//   using seq = Serial<BodyUse::copied>;
//   using simd = Simd<BodyUse::copied, InLanes>;
//   using avx2 = Avx2<simd>;
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/Support/raw_ostream.h"

namespace apollo {

void emitHostVariants(const KernelPlan &Plan, llvm::raw_ostream &Out);

} // namespace apollo
