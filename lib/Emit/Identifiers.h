#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/ADT/StringRef.h"

namespace apollo {

/// A distinct C++ identifier for each input, as close as can be to its name.
/// Appending `_section` to one gives no other.
std::vector<std::string> identifiersOf(const KernelPlan &Plan);

/// A C++ string literal.
std::string quote(llvm::StringRef Text);

} // namespace apollo
