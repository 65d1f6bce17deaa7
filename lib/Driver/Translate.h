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
};

/// Plans the kernels of `Source`, compiled as `Compiler` would its main file.
llvm::Expected<Translation> translate(clang::CompilerInstance &Compiler,
                                      llvm::StringRef Source,
                                      const FrontEnds &All, Devices Target,
                                      const LoopFilter &Filter);

} // namespace apollo
