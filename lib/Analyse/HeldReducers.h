// Checks a kernel's use of held reducers. One works only as part of a body that
// each thread copies:
//
//   [=](int i) { sum += x[i]; }   // Passes, if the loop copies its body.
//   [&](int i) { sum += x[i]; }   // A race.
#pragma once

#include "Access/PointsTo.h"
#include "Analyse/Analyse.h"
#include "IR/RefusalCollector.h"

namespace apollo {

/// For a note that such a reducer is made or copied.
Refusal makesHeldReducer(const llvm::Instruction &Note);

/// A contribution that threads would share is the result's race.
void checkHeldReducers(const llvm::Function &F,
                       const std::vector<Input> &Inputs,
                       const PointsTo &Pointers, const LoopTraits &Traits,
                       Footprint &Result, RefusalCollector &Out);

} // namespace apollo
