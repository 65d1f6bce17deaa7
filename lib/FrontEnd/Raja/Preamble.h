// Finds out, from its tokens alone, what a file that includes RAJA needs.
#pragma once

#include "FrontEnd/FrontEnd.h"

namespace apollo {

/// The preamble hides the user's macros from <apollo/raja.hpp>, and includes
/// it.
llvm::Expected<Preparation> prepareForRaja(clang::CompilerInstance &Outer,
                                           llvm::StringRef Source);

} // namespace apollo
