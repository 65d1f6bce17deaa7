// The stages in order: discover, lower, analyse, plan, emit.
#pragma once

#include "Plan/KernelPlan.h"
#include "Raja/Filter.h"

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
                                      llvm::StringRef Source, Devices Target,
                                      const LoopFilter &Filter);

} // namespace apollo
