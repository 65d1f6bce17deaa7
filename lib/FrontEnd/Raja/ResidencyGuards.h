// Lets the loops that RAJA runs itself see current Resident data.
//
// No overload can reach into RAJA::kernel, RAJA::launch, a scan or a sort. So
// before code is generated, each instance of an entry point that leads to no
// plan
//
//   void launch(...) { ... }
//
// becomes
//
//   void launch(...) { const UnplannedLoop unplanned; { ... } }
#pragma once

#include "Discover/Kernels.h"

namespace apollo {

void guardRajaLoops(clang::ASTContext &Context, llvm::ArrayRef<Kernel> Kernels);

} // namespace apollo
