#pragma once

#include "llvm/ADT/SmallPtrSet.h"

namespace clang {
class ASTContext;
class VarDecl;
} // namespace clang

namespace apollo {

/// The canonical variables that the application's own target regions capture.
llvm::SmallPtrSet<const clang::VarDecl *, 8>
globalsInTargetRegions(clang::ASTContext &Context);

} // namespace apollo
