// Checks a kernel's use of RAJA's reducers. One works only as part of a body
// that each thread copies:
//
//   RAJA::forall<P>(range, [=](int i) { sum += x[i]; });     // passes
//   RAJA::forall<P>(range, [&](int i) { sum += x[i]; });     // a race
//   apollo::forall<P>(0, n, [=](int i) { sum += x[i]; });    // a race
#pragma once

#include "Analyse/Analyse.h"
#include "Analyse/PointsTo.h"
#include "Analyse/Refuser.h"

namespace apollo {

/// Whether it is a note about such a reducer.
bool isHeldReducerNote(const llvm::Instruction &I);

/// A contribution that threads would share is the result's race.
void checkHeldReducers(const llvm::Function &F,
                       const std::vector<Input> &Inputs,
                       const PointsTo &Pointers, const LoopTraits &Traits,
                       Footprint &Result, Refuser &Out);

} // namespace apollo
