#pragma once

#include <cstdio>
#include <cstdlib>

/// Makes the fuzzer keep the input that broke a promise.
inline void require(bool holds, const char *promise) {
  if (!holds) {
    std::fprintf(stderr, "broken: %s\n", promise);
    std::abort();
  }
}
