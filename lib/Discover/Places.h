// Converts between Clang's source locations and places, which outlive a
// compile.
#pragma once

#include "Support/Refusal.h"

#include "clang/Basic/SourceLocation.h"

namespace apollo {

Place placeOf(clang::SourceLocation Location,
              const clang::SourceManager &Sources);

/// Invalid if no such line was compiled.
clang::SourceLocation locationOf(const Place &Wanted,
                                 const clang::SourceManager &Sources);

} // namespace apollo
