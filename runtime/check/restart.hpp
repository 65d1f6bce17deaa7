// The strict device replaces malloc, so it must be there when the program is
// loaded. The program therefore starts again, with the library preloaded.
#pragma once

#include "check/common/interface.hpp"

namespace apollo::runtime {

/// For a constructor of libapollo. Where the strict device cannot work, it ends
/// the program and says why.
strict::Attach &load_strict_device();

} // namespace apollo::runtime
