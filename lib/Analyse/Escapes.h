// A pointer that the kernel follows has another value on the device, so that
// value must not show. It may be followed, tested for null, and compared with
// or subtracted from a pointer into the same array.
#pragma once

#include "Analyse/Inputs.h"
#include "Analyse/Refuser.h"

namespace apollo {

/// Also notes which inputs are tested for null.
void checkEscapes(llvm::Function &F, InputTable &Table, Refuser &Out);

/// Whether the body does anything with its own address but read through it.
bool mayChangeOrExposeItself(llvm::Function &F);

} // namespace apollo
