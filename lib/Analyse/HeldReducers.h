// Checks a kernel's use of RAJA's reducers. One works only as part of a body
// that each thread copies:
//
//   RAJA::forall<P>(range, [=](int i) { sum += x[i]; });     // passes
//   RAJA::forall<P>(range, [&](int i) { sum += x[i]; });     // a race
//   apollo::forall<P>(0, n, [=](int i) { sum += x[i]; });    // a race
#pragma once

#include "Analyse/PointsTo.h"
#include "Analyse/Refuser.h"
#include "Support/HeldReducer.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace apollo {

/// Whether it is a note about such a reducer.
bool isHeldReducerNote(const llvm::Instruction &I);

/// `Held` are those in each thread's copy of the body, and `IsCopied` tells
/// that there are such copies. Returns a contribution that threads would share.
std::optional<Refusal> checkHeldReducers(const llvm::Function &F,
                                         const PointsTo &Pointers,
                                         bool IsCopied,
                                         llvm::ArrayRef<HeldReducer> Held,
                                         Refuser &Out);

} // namespace apollo
