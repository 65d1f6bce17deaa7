// What RAJA's execution policies promise.
#pragma once

#include "clang/AST/Type.h"

#include <string>

namespace apollo {

/// Whether it forks threads over independent iterations, in any schedule. That
/// of an index set does what its segments' does.
bool isParallelFor(clang::QualType Policy);

/// For any other policy.
std::string whyNotTuned(clang::QualType Policy);

/// As RAJA's manual has it, which Clang's name for an alias is not.
std::string policyNameOf(clang::QualType Policy);

} // namespace apollo
