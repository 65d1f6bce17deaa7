// Turns the offsets of a kernel's inputs back into what the user called them.
#pragma once

#include "Analyse/Footprint.h"
#include "Plan/KernelPlan.h"

#include "clang/AST/Type.h"

namespace apollo {

/// One for each input.
std::vector<InputName> nameInputs(const std::vector<Input> &Inputs,
                                  clang::QualType Body,
                                  clang::ASTContext &Context);

} // namespace apollo
