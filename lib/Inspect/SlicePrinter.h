// Writes a slice out as C++, a statement for each instruction.
#pragma once

#include "Footprint/Inspector.h"
#include "Inspect/Slice.h"

namespace apollo {

/// Nothing if the slice has an obstacle, or if this finds one and adds it.
std::optional<Inspector> printSlice(Slice &Part, llvm::Function &F,
                                    InputTable &Table);

} // namespace apollo
