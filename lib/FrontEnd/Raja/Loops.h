// Joins the user's calls of RAJA to the kernels that they lead to, and decides
// from the source which loops stay as they were written.
#pragma once

#include "FrontEnd/FrontEnd.h"
#include "FrontEnd/Raja/Calls.h"

namespace apollo {

bool leadsToAny(const RajaLoop &Loop, llvm::ArrayRef<Kernel> Kernels);

FoundLoops findRajaLoops(const Libraries &Known, llvm::ArrayRef<Kernel> Kernels,
                         const LoopFilter &Filter);

} // namespace apollo
