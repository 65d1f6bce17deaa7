// The text that is appended to a file.
#pragma once

#include "Plan/KernelPlan.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>

namespace apollo {

/// Turns every forall into a plain loop, beside a function that runs one
/// iteration. Compiles also in a file that does not use Apollo.
std::string probeAppendix(llvm::StringRef Preamble);

/// A plan for each kernel. Empty if there is no kernel.
std::string planAppendix(const FilePlan &File,
                         llvm::function_ref<bool(llvm::StringRef)> IsMacro);

/// Whether the source already ends in plans.
bool isRewritten(llvm::StringRef Source);

/// A file that stock Clang compiles, with the lines and name of the original.
std::string
standaloneSource(llvm::StringRef FileName, llvm::StringRef Source,
                 const FilePlan &File, llvm::StringRef Appendix,
                 const std::map<std::uint64_t, std::uint64_t> &KeysByOrdinal);

} // namespace apollo
