// Emits what lets a kernel's reducers accumulate in local variables:
//
//   [&](int i) { sum += x[i]; }
//
//   using Totals = TotalsOf<Sum<double>>;
//   template <class Loop> static void reduce(Body &body, Loop loop) {
//     ...
//     totals.take<0>(sum_ref, 0);
//     loop(Image<...>(closure)
//              .with(0, Image<8, 16>(sum_ref).with(0, totals.at<0>())...));
//     totals.deliver<0>(sum_ref, 0);
//   }
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/Support/raw_ostream.h"

namespace apollo {

/// Nothing for a kernel that has no use for them.
void emitReductions(const KernelPlan &Plan, llvm::raw_ostream &Out);

/// Declares `Held`, the totals of held reducers that a device needs, and for
/// the host `Ordered`, those that go through tiles.
void emitHeldTotals(const KernelPlan &Plan, llvm::raw_ostream &Out);
bool hasHeldTotals(const KernelPlan &Plan);

/// Whether some of its totals go through `detail::Tiles`.
bool hasTiles(const KernelPlan &Plan);

} // namespace apollo
