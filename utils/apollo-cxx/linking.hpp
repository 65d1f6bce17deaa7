// What Clang's linker wrapper needs, so that a link with an offload target
// takes all that one without does.
#pragma once

#include "request.hpp"

#include <llvm/ADT/StringRef.h>

namespace apollo::cxx {

/// One argument of the linker, spelled as the wrapper understands it too.
Arguments translate_for_wrapper(llvm::StringRef argument);

/// Flags that follow the user's own. `offloading` has those of the target.
Arguments wrapper_flags(const Request &request, const Arguments &offloading);

} // namespace apollo::cxx
