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

/// Keeps that pass from device code with kernels, which it can miscompile. On
/// the host, keeps it from those of Apollo's functions in which it has nothing
/// to do: for each it visits all that its callers' first blocks call, which is
/// quadratic in a run of kernels.
void restrictOpenMPOpt(llvm::PassBuilder &Builder);

} // namespace apollo
