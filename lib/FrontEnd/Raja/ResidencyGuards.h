// Lets the loops that RAJA runs itself see current Resident data.
//
// Apollo's headers see to that wherever they are reached. So before code is
// generated, any other instance of an entry point
//
//   void launch(...) { ... }
//
// becomes
//
//   void launch(...) { const UnplannedLoop unplanned; { ... } }
#pragma once

#include "Discover/Kernels.h"

namespace apollo {

void guardRajaLoops(const Libraries &Known, llvm::ArrayRef<Kernel> Kernels);

} // namespace apollo
