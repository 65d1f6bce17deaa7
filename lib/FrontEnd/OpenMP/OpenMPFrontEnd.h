// The loops of `#pragma omp parallel for`, and of parallel regions.
#pragma once

#include "FrontEnd/FrontEnd.h"

#include <memory>

namespace apollo {

/// The directives in the headers of `Others` are left to those.
std::unique_ptr<FrontEnd>
createOpenMPFrontEnd(const FrontEndOptions &Options,
                     llvm::ArrayRef<std::unique_ptr<FrontEnd>> Others);

} // namespace apollo
