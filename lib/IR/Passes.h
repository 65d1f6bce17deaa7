// The LLVM pass pipelines that the analysis runs.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace llvm {
class Function;
class Module;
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

} // namespace apollo
