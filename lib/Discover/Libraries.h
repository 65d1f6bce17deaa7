// Tells from its tokens alone whether a file can have kernels, which costs a
// small part of a parse.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace apollo {

struct Libraries {
  bool Apollo = false;
  bool Raja = false;
};

/// Whose kernels the file could have.
Libraries findLibraries(clang::CompilerInstance &Outer, llvm::StringRef Source);

} // namespace apollo
