// What Clang's linker wrapper needs, so that a link with an offload target
// takes all that one without does.
#pragma once

#include "request.hpp"

namespace apollo::cxx {

/// One argument of the linker, spelled as the wrapper understands it too.
Arguments respell_for_wrapper(const std::string &argument);

/// Flags that follow the user's own. `offloading` has those of the target.
Arguments wrapper_flags(const Request &request, const Arguments &offloading,
                        const std::filesystem::path &prefix);

} // namespace apollo::cxx
