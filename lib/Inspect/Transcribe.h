// Writes a slice out as C++, a statement for each instruction.
#pragma once

#include "Inspect/Inspector.h"
#include "Inspect/Slice.h"

namespace apollo {

/// Nothing if the slice has an obstacle, or if this finds one and adds it.
std::optional<Inspector> transcribe(Slice &Part, llvm::Function &F,
                                    InputTable &Table);

} // namespace apollo
