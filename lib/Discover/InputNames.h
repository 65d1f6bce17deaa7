// Turns the offsets of a kernel's inputs back into what the user called them.
#pragma once

#include "Discover/Libraries.h"
#include "Footprint/Footprint.h"
#include "Plan/KernelPlan.h"

#include "clang/AST/Type.h"

namespace apollo {

/// Whether it is a std::vector with the standard allocator, and that size.
/// Another allocator's block may be part of a larger one, with ghost cells.
bool isPlainVector(const clang::CXXRecordDecl &Record, std::int64_t Size);

/// One for each input.
std::vector<InputName> nameInputs(const std::vector<Input> &Inputs,
                                  clang::QualType Body, const Libraries &Known);

} // namespace apollo
