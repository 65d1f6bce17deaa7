#pragma once

#include "support/deferred_signals.hpp"

#include <link.h>

#include <cstddef>

namespace apollo::runtime {

/// Calls `is_wanted` with the `dl_phdr_info` of the program and then of each
/// library, until it returns true. This itself allocates nothing.
template <class Test> void find_loaded_object(Test is_wanted) {
  const DeferredSignals deferred;
  dl_iterate_phdr(
      [](dl_phdr_info *object, std::size_t /*size*/, void *test) {
        return (*static_cast<Test *>(test))(*object) ? 1 : 0;
      },
      &is_wanted);
}

} // namespace apollo::runtime
