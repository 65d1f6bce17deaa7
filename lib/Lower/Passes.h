// The only place that builds LLVM pass pipelines.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace llvm {
class Function;
class Module;
class PassBuilder;
class TargetMachine;
} // namespace llvm

namespace apollo {

class FunctionPasses {
public:
  FunctionPasses();
  ~FunctionPasses();

  /// Runs a pipeline in the syntax of `opt -passes`. Returns whether it changed
  /// the function.
  bool run(llvm::Function &F, llvm::StringRef Pipeline);

private:
  struct Managers;
  friend void optimiseAsScalarCode(llvm::Module &, llvm::TargetMachine &);

  std::unique_ptr<Managers> State;
};

/// -O2, without unrolling or vectorising.
void optimiseAsScalarCode(llvm::Module &M, llvm::TargetMachine &Machine);

/// For each local function, that pass visits all that its callers' first blocks
/// call, which is quadratic in a run of kernels. This keeps it from those of
/// Apollo's functions in which it has nothing to do.
void skipIdleOpenMPOpt(llvm::PassBuilder &Builder);

} // namespace apollo
