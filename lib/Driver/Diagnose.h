// Tells the user, in Clang's own diagnostics, what became of each kernel.
#pragma once

#include "Discover/Kernels.h"
#include "Driver/Options.h"
#include "Plan/KernelPlan.h"

namespace clang {
class ASTContext;
class DiagnosticsEngine;
} // namespace clang

namespace apollo {

void diagnose(const FilePlan &File, Remarks Shown, clang::ASTContext &Context);

/// An error for each kernel whose plan was made for another body.
void checkPlansFit(const FilePlan &File, llvm::ArrayRef<Kernel> Kernels,
                   clang::ASTContext &Context);

/// For a problem that has no place in the source.
void reportError(clang::DiagnosticsEngine &Diagnostics,
                 const llvm::Twine &Message);

} // namespace apollo
