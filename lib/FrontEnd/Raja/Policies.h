// What RAJA's execution policies promise.
#pragma once

#include "clang/AST/Type.h"

#include <string>

namespace apollo {

/// The first policy for threads or a device in a policy, a list of them or a
/// nest's statements. Null if there is none.
clang::QualType parallelPolicyIn(clang::QualType Policies);

/// Why a loop with no such policy is not tuned.
std::string whySequential(clang::QualType Policy);

bool isDevicePolicy(clang::QualType Policy);

/// As RAJA's manual has it, which Clang's name for an alias is not.
std::string policyNameOf(clang::QualType Policy);

} // namespace apollo
