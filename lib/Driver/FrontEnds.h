#pragma once

#include "FrontEnd/FrontEnd.h"

#include <memory>
#include <vector>

namespace apollo {

using FrontEnds = std::vector<std::unique_ptr<FrontEnd>>;

/// One of each, for one file.
FrontEnds createFrontEnds(const FrontEndOptions &Options);

/// Once the file is parsed.
Libraries librariesOf(const FrontEnds &All, clang::ASTContext &Context);

Consumers observersOf(const FrontEnds &All, Compile Which);

} // namespace apollo
