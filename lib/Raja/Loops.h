// Joins the user's calls of RAJA to the kernels that they lead to, and decides
// from the source which loops stay as they were written.
#pragma once

#include "Discover/Kernels.h"
#include "Plan/KernelPlan.h"
#include "Raja/Calls.h"
#include "Raja/Filter.h"

namespace apollo {

bool leadsToAny(const RajaLoop &Loop, llvm::ArrayRef<Kernel> Kernels);

class RajaLoops {
public:
  RajaLoops(clang::ASTContext &Context, const LoopFilter &Filter);

  /// A body that is no lambda is known by the first call that uses it.
  void locate(Kernel &K) const;
  /// Sets `Raja`, and `NotTuned` if there is a reason.
  void describe(const Kernel &K, KernelPlan &Plan);

  /// The calls that lead to no kernel.
  std::vector<std::pair<clang::SourceLocation, KernelPlan>>
  others(llvm::ArrayRef<Kernel> Kernels);

  std::vector<Warning> Warnings;

private:
  const RajaCall *callOf(const Kernel &K) const;
  std::string whyNoKernel(const RajaCall &Call);
  void warn(clang::SourceLocation Location, std::string Message);

  clang::ASTContext &Context;
  const LoopFilter &Filter;
  std::vector<RajaCall> Calls;
  bool HasWarnedOfVersion = false;
};

} // namespace apollo
