// Finds the reducers that a kernel contributes to.
#pragma once

#include "Analyse/Inputs.h"
#include "Analyse/PointsTo.h"
#include "Analyse/Refuser.h"

namespace apollo {

/// Makes a Total of each input that points to a reducer's total.
void findReducers(const llvm::Function &F, InputTable &Table,
                  const PointsTo &Pointers, Footprint &Result, Refuser &Out);

/// Each thread needs a copy of the objects that hold a reducer.
void checkReducerHolders(const llvm::Function &F, const InputTable &Table,
                         const PointsTo &Pointers, Refuser &Out);

} // namespace apollo
