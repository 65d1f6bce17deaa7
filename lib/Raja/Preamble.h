// Finds out, from its tokens alone, what a file that includes RAJA needs.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace apollo {

struct RajaPreamble {
  /// The file may run RAJA's loops, and has Apollo's header after `Text`.
  bool IsNeeded = false;
  /// It hides the user's macros from that header, and includes it.
  std::string Text;
  std::string Warning;
};

llvm::Expected<RajaPreamble> prepareForRaja(clang::CompilerInstance &Outer,
                                            llvm::StringRef Source);

} // namespace apollo
