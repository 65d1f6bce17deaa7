// Finds the reducers that a kernel contributes to.
#pragma once

#include "Access/PointsTo.h"
#include "IR/RefusalCollector.h"
#include "Normalise/Inputs.h"

namespace apollo {

/// Makes a Total of each input that points to a reducer's total.
void findReducers(const llvm::Function &F, InputTable &Table,
                  const PointsTo &Pointers, Footprint &Result,
                  RefusalCollector &Out);

/// Each thread needs a copy of the objects that hold a reducer.
void checkReducerHolders(const llvm::Function &F, const InputTable &Table,
                         const PointsTo &Pointers, RefusalCollector &Out);

} // namespace apollo
