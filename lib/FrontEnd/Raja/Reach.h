// Follows a call of RAJA through the libraries' code, to see which kernels
// it leads to. The user's callables are not entered.
#pragma once

#include "Discover/Kernels.h"

#include "llvm/ADT/SetVector.h"

#include <map>

namespace apollo {

struct Reached {
  llvm::SetVector<const Kernel *> Kernels;
  /// On the way, Apollo's headers see to the Resident data.
  bool KeepsData = false;
};

class RajaReach {
public:
  RajaReach(const Libraries &Known, llvm::ArrayRef<Kernel> Kernels)
      : Known(Known), Kernels(Kernels) {}

  Reached from(const clang::FunctionDecl &Entry);

private:
  /// What one function's own statements name.
  struct Uses : Reached {
    llvm::SetVector<const clang::FunctionDecl *> Callees;
  };

  void add(const clang::Stmt *Code, Uses &Found) const;
  void add(const clang::ValueDecl &Named, Uses &Found) const;

  const Libraries &Known;
  llvm::ArrayRef<Kernel> Kernels;
  std::map<const clang::FunctionDecl *, Uses> ByFunction;
};

/// The kernel of that `detail::Loop`, or null.
const Kernel *kernelOf(clang::QualType Loop, llvm::ArrayRef<Kernel> Kernels);

} // namespace apollo
