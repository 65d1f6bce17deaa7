// The stages in order: scan, lower, discover, analyse, plan, emit.
#pragma once

#include "Driver/FrontEnds.h"
#include "Plan/KernelPlan.h"

#include "llvm/Support/Error.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace apollo {

struct Translation {
  FilePlan File;
  std::string Appendix;
  /// Those of all front ends. The compiler already reads them.
  EditedFiles Edits;
};

/// Plans the kernels of the main file, which has yet to be parsed.
llvm::Expected<Translation> translate(clang::CompilerInstance &Compiler,

                                      const FrontEnds &All, Devices Target,
                                      const LoopFilter &Filter);

} // namespace apollo
